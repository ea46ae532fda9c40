// The one policy for trying again.
import { FatalError, LocalFailure } from "../../engine/errors.js";
import { count, showDuration } from "../../protocol/text.js";
import type { Gate } from "./gate.js";

/** Something that went wrong with a request, and may go right if it is sent again. */
export class Setback extends Error {
  constructor(
    /**
     * `reworded`: the server refused something that will now be left out. `busy`: a rate limit or
     * a full queue. `down`: nothing is serving. `stalled`: it fell silent. `broken`: all else.
     */
    readonly kind: "reworded" | "busy" | "down" | "stalled" | "broken",
    message: string,
    /** How long the server asked to be left alone. */
    readonly waitMs?: number,
  ) {
    super(message);
  }
}

const MOST_TRIES = { reworded: 16, down: 4, stalled: 2, broken: 4 };
const FIRST_WAIT_MS = 500;
const LONGEST_BACKOFF_MS = 30_000;
/** How long an endpoint may turn every request away before the run ends. */
const LONGEST_BUSY_MS = 180_000;
/** An endpoint that has failed this many requests for good, and answered none, is given up on. */
const MOST_LOST = 3;

/** What one request has been through. */
export interface History {
  tries: Partial<Record<Setback["kind"], number>>;
  /** How many requests the endpoint had answered when this one first went wrong. */
  answeredBefore: number;
}

/** Decides how long to wait, for all the requests to one endpoint. It throws to give up. */
export class RetryPolicy {
  private spell?: { since: number; answered: number; pauses: number; lastAt: number };
  private lost = 0;

  constructor(
    private readonly gate: Gate,
    /** What to do about an endpoint that is down. */
    private readonly cure: string,
  ) {}

  /** How long every request should wait, after one was turned away. */
  pauseFor({ message, waitMs }: Setback): number {
    // Fewer at once may be all that it takes, and the gate sees to that.
    if (waitMs === undefined && (this.gate.isShared || this.gate.pauseLeft > 0)) return 0;

    const now = performance.now();
    const { answered } = this.gate;
    if (this.spell?.answered !== answered || now - this.spell.lastAt > LONGEST_BUSY_MS) {
      this.spell = { since: now, answered, pauses: 0, lastAt: now };
    }
    const { spell } = this;
    spell.lastAt = now;
    if (this.gate.pauseLeft === 0) spell.pauses++;
    // Even a server that says "now" every time is asked less and less often.
    const pause = Math.max(waitMs ?? backoff(spell.pauses), (spell.pauses - 1) * 50);
    if (now - spell.since + pause <= LONGEST_BUSY_MS) return pause;

    this.spell = undefined;
    const when = waitMs === undefined ? "later" : `in ${showDuration(waitMs)}`;
    throw new FatalError(`${message} Run again ${when}, or choose another model.`);
  }

  /** How long one request should wait, after any other setback. */
  waitFor({ message, waitMs }: Setback, kind: keyof typeof MOST_TRIES, history: History): number {
    const tries = (history.tries[kind] = (history.tries[kind] ?? 0) + 1);
    if (tries < MOST_TRIES[kind] && (waitMs ?? 0) <= LONGEST_BUSY_MS) {
      return kind === "reworded" ? 0 : (waitMs ?? backoff(tries));
    }
    const { answered } = this.gate;
    const isDown = kind === "down" && answered === history.answeredBefore;
    if (isDown || (answered === 0 && ++this.lost >= MOST_LOST)) {
      throw new FatalError(`${message} ${this.cure}`);
    }
    throw new LocalFailure(`${message} Gave up after ${count(tries, "try", "tries")}.`);
  }
}

/** Doubles with each try, less up to a quarter so that requests don't come back in step. */
function backoff(tries: number): number {
  const wait = Math.min(FIRST_WAIT_MS * 2 ** (tries - 1), LONGEST_BACKOFF_MS);
  return Math.round(wait * (1 - Math.random() / 4));
}
