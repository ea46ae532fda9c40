import { isLiveOnly, type RunEvent } from "../server/protocol/events.js";
import { fold } from "../server/protocol/fold.js";
import { emptyGraph, type Graph } from "../server/protocol/graph.js";

/** One run's events, and its graph as it is now or as it was after any of them. */
export class RunLog {
  readonly graph = emptyGraph();
  /** Streamed text and notices are left out: a replay has the whole replies. */
  private readonly events: RunEvent[] = [];
  private past = { graph: emptyGraph(), length: 0 };

  get length(): number {
    return this.events.length;
  }

  add(event: RunEvent): void {
    fold(this.graph, event);
    if (!isLiveOnly(event)) this.events.push(event);
  }

  /** The graph after the first `length` events. Moving forward folds only the difference. */
  graphAfter(length: number): Graph {
    if (length >= this.length) return this.graph;
    if (length < this.past.length) this.past = { graph: emptyGraph(), length: 0 };
    for (const event of this.events.slice(this.past.length, length)) fold(this.past.graph, event);
    this.past.length = length;
    return this.past.graph;
  }

  /** How many events had happened by a time. */
  lengthAt(ms: number): number {
    return this.events.findLastIndex((event) => event.type === "run" || event.at <= ms) + 1;
  }
}
