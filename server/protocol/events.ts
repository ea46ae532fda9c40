// The event log: everything that anyone knows about a run. `at` is milliseconds since its start.
import type { ModelRequest, Reply } from "./calls.js";
import type { Budget, RunWarning, Stats, Status } from "./report.js";
import type { Place, Site, SiteId } from "./sites.js";
import type { Steering } from "./steering.js";
import type { Json, JsonRecord } from "./values.js";

export const FORMAT_VERSION = 1;

/** Raised whenever the same program would get other thought ids or sample keys. */
export const KEY_SCHEME_VERSION = 1;

export type ThoughtId = string;

/** A sample's key, or that of one use of a tool. */
export type CallKey = string;

/** One evaluation of a stage's expression. */
export type WorkId = string;

/** The first line of a saved run. */
export interface RunHeader {
  type: "run";
  format: number;
  keys: number;
  id: string;
  /** ISO 8601. */
  startedAt: string;
  file: string;
  /** The topology or prompt that runs. */
  entry: string;
  /** The text of every .tot and .got file, by path. */
  sources: Record<string, string>;
  /** A hash of every file of user code, by path. */
  code: Record<string, string>;
  inputs: JsonRecord;
  params: JsonRecord;
  model: string | null;
  baseUrl?: string;
  /** Set where no model writes the replies. Whatever shows the run says so. */
  invented?: true;
  seed: number;
  thrifty?: true;
  /** Set where the run drew anew, and so must not take earlier runs' replies when resumed. */
  fresh?: true;
  sites: Site[];
  /** The id of the run that this one forks, and the changes that it starts with. */
  forkOf?: string;
  steering?: Steering[];
}

export interface RunStarted {
  type: "started";
  at: number;
  budget: Budget;
}

/** An evaluation has to wait for a call. Those that need none are never announced. */
export interface WorkStarted {
  type: "work";
  at: number;
  id: WorkId;
  site: SiteId;
  /** `make` gives children of `thoughts`; `judge` scores or tests them. */
  purpose: "make" | "judge";
  thoughts: ThoughtId[];
}

/** Follows the thoughts that the work made, or its failure. */
export interface WorkEnded {
  type: "work-ended";
  at: number;
  id: WorkId;
}

/** Comes once for each distinct request, before the first call that uses it. */
export interface RequestRendered {
  type: "request";
  at: number;
  id: string;
  /** The prompt's declaration. */
  prompt: SiteId;
  request: ModelRequest;
}

export interface CallStarted {
  type: "call";
  at: number;
  key: CallKey;
  request: string;
  /** Where it was first asked for: a stage, or a call outside stages. */
  site: SiteId;
  work?: WorkId;
  /** 0, then one more each time the prompt asks again. */
  attempt: number;
  round: number;
  /** The last call of the slowest chain that this one waited on. */
  after?: CallKey;
}

/** One request went over the wire. On a retry, any text streamed for these calls is void. */
export interface RequestSent {
  type: "sent";
  at: number;
  calls: CallKey[];
}

/** Live only: the reply is saved once, whole. */
export interface TextStreamed {
  type: "text";
  at: number;
  key: CallKey;
  text: string;
}

export interface CallEnded {
  type: "reply";
  at: number;
  key: CallKey;
  /** Absent where none came, and then `error` says why. */
  reply?: Reply;
  error?: string;
  cached?: true;
}

/** A reply did not fit its prompt's type or check. */
export interface ReplyRejected {
  type: "rejected";
  at: number;
  key: CallKey;
  complaint: string;
}

/** A tool, `run_js` or `ask` was called. */
export interface EffectStarted {
  type: "effect";
  at: number;
  key: CallKey;
  kind: "tool" | "ask" | "run_js";
  name: string;
  args: Json[];
  site: SiteId;
  work?: WorkId;
}

export type EffectOutcome = { value: Json } | { error: string };

export interface EffectEnded {
  type: "effect-ended";
  at: number;
  key: CallKey;
  outcome: EffectOutcome;
}

export interface ThoughtMade {
  type: "thought";
  at: number;
  id: ThoughtId;
  value: Json;
  parents: ThoughtId[];
  site: SiteId;
  /** Its position among the siblings from its stage. */
  number: number;
  role?: string;
  /** Thoughts whose names were read in making it. */
  reads?: ThoughtId[];
  /** The model calls and effects that made it. */
  calls?: CallKey[];
  work?: WorkId;
  /** Set on a person's edit: the thought that it stands in for. */
  replaces?: ThoughtId;
}

/** One evaluation of a judge: a number (in a vote, the ballot), or why there is none. */
export interface Verdict {
  value?: number;
  error?: string;
  calls?: CallKey[];
}

export interface ThoughtScored {
  type: "scored";
  at: number;
  thought: ThoughtId;
  site: SiteId;
  /** Null where every judgement failed. */
  score: number | null;
  /** How many scorings it had behind it. A thought shows the score with the most. */
  revision: number;
  verdicts: Verdict[];
  byPerson?: true;
}

export type DropReason =
  | {
      kind: "rank";
      /** From 1. */
      rank: number;
      of: number;
      kept: number;
      by: "highest" | "lowest" | "chance";
      score: number | null;
      /** The score of the last one kept. */
      cutoff: number | null;
    }
  | { kind: "condition"; condition: string; calls?: CallKey[] }
  | { kind: "duplicate"; of: ThoughtId }
  | { kind: "outvoted"; votes: number; winnerVotes: number; of: number }
  /** The test that would have decided failed. */
  | { kind: "error"; error: string; calls?: CallKey[] }
  | { kind: "person"; replacedBy?: ThoughtId };

export interface ThoughtDropped {
  type: "dropped";
  at: number;
  thought: ThoughtId;
  site: SiteId;
  reason: DropReason;
}

/** A survivor's turn came in a search. */
export interface ThoughtVisited {
  type: "visited";
  at: number;
  thought: ThoughtId;
  site: SiteId;
  /** From 1. */
  step: number;
}

/** A thought could not be made. It has a node in the graph all the same. */
export interface ThoughtFailed {
  type: "failed";
  at: number;
  id: ThoughtId;
  parents: ThoughtId[];
  site: SiteId;
  number: number;
  error: string;
  calls?: CallKey[];
  work?: WorkId;
}

export interface Steered {
  type: "steered";
  at: number;
  steering: Steering;
}

export interface Warned extends RunWarning {
  type: "warning";
  at: number;
  site?: SiteId;
}

/** Live only: what the run is held up by. A later notice with the same `id` takes its place. */
export interface Notice {
  type: "notice";
  at: number;
  id: string;
  /** Null withdraws it. */
  message: string | null;
  /** For a countdown: how long from `at` the wait lasts. */
  waitMs?: number;
  /** For a download, in bytes. */
  progress?: { done: number; total: number };
}

export interface RunEnded {
  type: "ended";
  at: number;
  status: Status;
  result: { thought: ThoughtId; value: Json; score: number | null }[];
  stats: Stats;
  error?: string;
  errorPlace?: Place;
}

export type RunEvent =
  | RunHeader
  | RunStarted
  | WorkStarted
  | WorkEnded
  | RequestRendered
  | CallStarted
  | RequestSent
  | TextStreamed
  | CallEnded
  | ReplyRejected
  | EffectStarted
  | EffectEnded
  | ThoughtMade
  | ThoughtScored
  | ThoughtDropped
  | ThoughtVisited
  | ThoughtFailed
  | Steered
  | Warned
  | Notice
  | RunEnded;

export function isLiveOnly(event: RunEvent): boolean {
  return event.type === "text" || event.type === "notice";
}
