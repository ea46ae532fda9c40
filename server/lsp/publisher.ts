// Keeps every open file's diagnostics current.
import { inspect } from "node:util";
import type { Connection, Diagnostic } from "vscode-languageserver";
import type { CheckedFile } from "./checked-file.js";
import type { Workspace } from "./workspace.js";

export class Publisher {
  /** What each document now shows, so that an unchanged check is not sent again. */
  private published = new WeakSet<CheckedFile>();
  /** Open files that may be out of date. */
  private readonly waiting = new Set<string>();
  /** The file being typed in, which goes first. */
  private edited: string | undefined;
  private isScheduled = false;

  constructor(
    private readonly connection: Connection,
    private readonly workspace: Workspace,
    private readonly diagnose: (file: CheckedFile) => Diagnostic[],
    /** Told when a file's results changed though its own text did not. */
    private readonly onIndirectChange: () => void,
  ) {}

  /** Any file may use the one that changed. Those that don't cost a glance at their stamps. */
  schedule(edited?: string): void {
    this.edited = edited;
    for (const path of this.workspace.openPaths) this.waiting.add(path);
    this.publishSoon();
  }

  /** For when the same checks have something new to say. */
  republish(): void {
    this.published = new WeakSet();
    this.schedule();
  }

  /** One file at a time, so that keystrokes and requests get their turns in between. */
  private publishSoon(): void {
    if (this.isScheduled || this.waiting.size === 0) return;
    this.isScheduled = true;
    setTimeout(() => {
      this.isScheduled = false;
      const [first = ""] = this.waiting;
      const path = this.edited !== undefined && this.waiting.has(this.edited) ? this.edited : first;
      this.waiting.delete(path);
      this.publishSoon();
      try {
        this.publish(path);
      } catch (error) {
        this.connection.console.error(`Checking ${path} failed: ${inspect(error)}`);
      }
    });
  }

  private publish(path: string): void {
    const version = this.workspace.versionOf(path);
    if (version === null) return;
    const file = this.workspace.check(path);
    if (this.published.has(file)) return;
    this.published.add(file);
    void this.connection.sendDiagnostics({
      uri: file.uri,
      version,
      diagnostics: this.diagnose(file),
    });
    if (path !== this.edited) this.onIndirectChange();
  }
}
