import type { Reply } from "./calls.js";
import type { Stats } from "./report.js";

/** The figures that are known while a run goes on. */
export interface Totals extends Omit<Stats, "volume" | "ms"> {
  /** Some of the tokens were estimated. */
  estimated: boolean;
}

export function emptyTotals(): Totals {
  return {
    calls: 0,
    requests: 0,
    cached: 0,
    thoughts: 0,
    rounds: 0,
    tokens: 0,
    usd: 0,
    estimated: false,
  };
}

export function addReply(totals: Totals, reply: Reply, isCached: boolean): void {
  totals.calls += 1;
  if (isCached) {
    totals.cached += 1;
    return;
  }
  totals.tokens += reply.usage.input + reply.usage.output;
  totals.usd = totals.usd === null || reply.usd === null ? null : totals.usd + reply.usd;
  totals.estimated ||= reply.usage.estimated ?? false;
}
