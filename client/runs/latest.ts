import * as vscode from "vscode";
import type { RunEvent } from "../../server/protocol/events.js";
import { isSameFile } from "../documents.js";
import type { Run } from "./run.js";

/** A run can be large, so only those of the last few files stay in memory. */
const MOST_FILES = 8;

/** The latest run of each file: the one that the view, hovers and line results show. */
export class LatestRuns {
  /** Newest first. */
  private runs: Run[] = [];
  private readonly replaced = new vscode.EventEmitter<Run | undefined>();
  private readonly grew = new vscode.EventEmitter<{ run: Run; events: RunEvent[] }>();
  /** A run took another's place, or with none, all were forgotten. */
  readonly onDidReplace = this.replaced.event;
  readonly onDidGrow = this.grew.event;

  all(): readonly Run[] {
    return this.runs;
  }

  of(file: string): Run | undefined {
    return this.runs.find((run) => run.file === file);
  }

  /** The latest run of this file or of one that uses it. */
  involving(file: string): Run | undefined {
    return this.runs.find((run) => run.involves(file));
  }

  /** Whether the latest run of a document was of the text that it has now. */
  isCurrent(document: vscode.TextDocument): boolean {
    const run = this.runs.find(({ file }) => isSameFile(file, document.uri));
    return run !== undefined && run.graph.header?.sources[run.file] === document.getText();
  }

  set(run: Run): void {
    const others = this.runs.filter(({ file }) => file !== run.file);
    this.runs = [run, ...others].slice(0, MOST_FILES);
    this.replaced.fire(run);
  }

  /** Tells listeners of events that a run has just taken in. */
  announce(run: Run, events: RunEvent[]): void {
    if (this.runs.includes(run)) this.grew.fire({ run, events });
  }

  clear(): void {
    this.runs = [];
    this.replaced.fire(undefined);
  }
}
