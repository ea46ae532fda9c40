import type { Place } from "./sites.js";
import type { Json } from "./values.js";

export type Status = "done" | "unsolved" | "budget" | "waiting" | "cancelled" | "failed";

export const EXIT_STATUS: Record<Status, number> = {
  done: 0,
  unsolved: 1,
  failed: 1,
  budget: 3,
  waiting: 4,
  cancelled: 130,
};

export interface Budget {
  calls: number;
  tokens?: number;
  usd?: number;
  seconds?: number;
}

export interface Stats {
  /** Distinct replies used. */
  calls: number;
  /** What went over the wire. */
  requests: number;
  /** Replies taken from earlier runs. */
  cached: number;
  thoughts: number;
  /** The longest chain of calls that waited on one another. */
  rounds: number;
  /** The thoughts with a path to the first result, itself included. */
  volume: number;
  /** Paid for by this run: cached replies are left out, here and in `usd`. */
  tokens: number;
  /** Null where a model's price is unknown. */
  usd: number | null;
  ms: number;
}

export interface RunWarning {
  code: string;
  /** What happened, then the likely cure. */
  message: string;
  place?: Place;
}

/** What `thicket run --json` prints and the library returns. */
export interface RunReport {
  status: Status;
  result: { value: Json; score: number | null }[];
  stats: Stats;
  /** Each as `file:line: message`. */
  warnings: string[];
  /** Why the status is not `done`. */
  error: string | null;
  /** The saved run's path. */
  run: string | null;
}
