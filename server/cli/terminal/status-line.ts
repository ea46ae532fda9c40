import { inert, noteColors } from "./output.js";

const ERASE_LINE = "\r\u001b[2K";

/** One line on standard error that is rewritten in place. Anywhere but a terminal it is silent. */
export class StatusLine {
  readonly isLive = !!process.stderr.isTTY && process.env.TERM !== "dumb";
  private isShown = false;

  show(text: string): void {
    if (!this.isLive) return;
    // A line that wraps could not be erased.
    const room = (process.stderr.columns || 80) - 1;
    const line = inert(text).replace(/[\t\n]/g, " ");
    const fitted = line.length > room ? `${line.slice(0, room - 1)}…` : line;
    process.stderr.write(ERASE_LINE + noteColors.dim(fitted));
    this.isShown = true;
  }

  /** Call before printing anything else. */
  clear(): void {
    if (this.isShown) process.stderr.write(ERASE_LINE);
    this.isShown = false;
  }
}
