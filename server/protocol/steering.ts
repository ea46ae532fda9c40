import type { SiteId } from "./sites.js";
import type { Json } from "./values.js";

/**
 * A person's change to one thought. A fork is the same program run again, against the same
 * replies, with these applied. With a `site`, an edit or a score holds from that stage on (the
 * debugger sets them so); without one, from where the thought is made.
 */
export type Steering =
  | { kind: "edit"; thought: string; value: Json; site?: SiteId }
  | { kind: "score"; thought: string; score: number; site?: SiteId }
  | { kind: "revive"; thought: string }
  | { kind: "drop"; thought: string }
  | { kind: "redraw"; thought: string };
