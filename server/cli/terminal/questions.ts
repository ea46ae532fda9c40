import { createInterface, type Interface } from "node:readline";
import { inert, noteColors, printNote } from "./output.js";
import type { Progress } from "./progress.js";

/** Puts a run's questions to the person at the terminal, one at a time. */
export class Questions {
  private isAttended = !!process.stdin.isTTY && !!process.stderr.isTTY;
  private turn: Promise<unknown> = Promise.resolve();
  private reader?: Interface;

  constructor(private readonly progress: Progress) {}

  /** Null where nobody is there, or they press Ctrl-D. */
  ask(question: string): Promise<string | null> {
    const answer = this.turn.then(() => (this.isAttended ? this.put(question) : null));
    this.turn = answer;
    return answer;
  }

  close(): void {
    this.isAttended = false;
    this.reader?.close();
  }

  private async put(question: string): Promise<string | null> {
    this.progress.isHidden = true;
    this.progress.clear();
    printNote(`${noteColors.cyan("?")} ${noteColors.bold(inert(question))}`);
    const reader = createInterface({ input: process.stdin, output: process.stderr });
    this.reader = reader;
    // While a line is being typed, Ctrl-C arrives as a key.
    reader.on("SIGINT", () => process.emit("SIGINT", "SIGINT"));
    const answer = await new Promise<string | null>((resolve) => {
      reader.on("close", () => resolve(null)).question("> ", resolve);
    });
    reader.close();
    if (answer === null) {
      this.isAttended = false;
      printNote("");
    }
    this.progress.isHidden = false;
    return answer;
  }
}
