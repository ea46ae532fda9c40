// Keeps every open file's diagnostics current.
import { setTimeout as letOthersSpeak } from "node:timers/promises";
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
  private isPublishing = false;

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
    if (!this.isPublishing) void this.publishAll();
  }

  /** For when the same checks have something new to say. */
  republish(): void {
    this.published = new WeakSet();
    this.schedule();
  }

  private async publishAll(): Promise<void> {
    this.isPublishing = true;
    while (this.waiting.size > 0) {
      await letOthersSpeak();
      const { edited, waiting } = this;
      const [path = ""] = edited !== undefined && waiting.has(edited) ? [edited] : waiting;
      waiting.delete(path);
      try {
        await this.publish(path);
      } catch (error) {
        this.connection.console.error(`Checking ${path} failed: ${inspect(error)}`);
      }
    }
    this.isPublishing = false;
  }

  private async publish(path: string): Promise<void> {
    if (this.workspace.versionOf(path) === null) return;
    const file = this.workspace.check(path);
    if (this.published.has(file)) return;

    // Completion needs the check, and should not also wait for the cost to be worked out.
    await letOthersSpeak();
    const version = this.workspace.versionOf(path);
    if (version === null || this.workspace.check(path) !== file) return void this.waiting.add(path);
    this.published.add(file);
    const diagnostics = this.diagnose(file);
    await this.connection.sendDiagnostics({ uri: file.uri, version, diagnostics });
    if (path !== this.edited) this.onIndirectChange();
  }
}
