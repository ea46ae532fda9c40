import type { Notice, RunEvent } from "../../protocol/events.js";
import type { Graph } from "../../protocol/graph.js";
import { count, showDollars, showDuration } from "../../protocol/text.js";
import { inert, printNote } from "./output.js";
import { StatusLine } from "./status-line.js";

const FRAME_MS = 100;
const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";

/** A run's live line. Where there is no terminal, only what holds the run up is printed. */
export class Progress {
  private readonly line = new StatusLine();
  private readonly timer = setInterval(() => this.draw(), FRAME_MS).unref();
  private readonly logged = new Map<string, string>();
  private startedAt = performance.now();
  private isMidLine = false;
  /** Set while a person is typing. */
  isHidden = false;

  constructor(private readonly graph: Graph) {}

  follow(event: RunEvent): void {
    if (event.type === "started") this.startedAt = performance.now() - event.at;
    if (event.type === "notice" && !this.line.isLive) this.log(event);
  }

  /** Prints what user code printed, above the live line. */
  interject(text: string): void {
    this.clear();
    process.stderr.write(inert(text));
    this.isMidLine = !text.endsWith("\n");
  }

  clear(): void {
    this.line.clear();
  }

  end(): void {
    clearInterval(this.timer);
    this.clear();
    if (this.isMidLine) printNote("");
  }

  private draw(): void {
    if (!this.line.isLive || this.isHidden || !this.graph.header) return;
    if (this.isMidLine) this.interject("\n");
    const now = performance.now() - this.startedAt;
    const spinner = SPINNER[Math.floor(now / FRAME_MS) % SPINNER.length];
    this.line.show(`${spinner} ${describeProgress(this.graph, now)}`);
  }

  private log(notice: Notice): void {
    if (notice.message === null) return void this.logged.delete(notice.id);
    const { done = 0, total = 1 } = notice.progress ?? {};
    const state = `${notice.message} ${Math.floor((done / total) * 10)}`;
    if (this.logged.get(notice.id) === state) return;
    this.logged.set(notice.id, state);
    printNote(inert(describeNotice(notice, notice.at)));
  }
}

/** "3.2 s · 14 thoughts · 12 calls · 4 running · 3,120 tokens · $0.004" */
export function describeProgress(graph: Graph, now: number): string {
  const { thoughts, calls, cached, tokens, usd } = graph.totals;
  const notice = [...graph.notices.values()].at(-1);
  const parts = [
    graph.invented && "dry run",
    notice ? describeNotice(notice, now) : showDuration(now),
    !notice && count(thoughts, "thought"),
    (!notice || calls > 0) && count(calls, "call") + (cached > 0 ? ` (${cached} reused)` : ""),
    !notice && graph.work.size > 0 && `${graph.work.size} running`,
    tokens > 0 && count(tokens, "token"),
    usd !== null && usd > 0 && showDollars(usd),
  ];
  return parts.filter(Boolean).join(" · ");
}

/** The figure comes first, so that a narrow terminal cuts only words. */
function describeNotice({ message, waitMs, progress, at }: Notice, now: number): string {
  if (progress && progress.total > 0) {
    const [done, total] = [progress.done, progress.total].map((bytes) => Math.round(bytes / 1e6));
    const percent = Math.floor((progress.done / progress.total) * 100);
    return `[${percent}%, ${done} of ${total} MB] ${message}`;
  }
  if (waitMs === undefined) return message ?? "";
  return `[${Math.max(0, Math.ceil((at + waitMs - now) / 1000))} s] ${message}`;
}
