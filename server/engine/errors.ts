import type { Place } from "../protocol/sites.js";
import { messageOf } from "../protocol/text.js";

/** Fails one thought or one judgement, and `try` can catch it. */
export class LocalFailure extends Error {
  /** Set on a failure that only follows from another, which was reported where it happened. */
  isSecondHand = false;

  constructor(
    message: string,
    /** Lets a run's health report name the cure. */
    readonly kind: "cut-off" | "unfit" | "budget" | "other" = "other",
    public place?: Place,
  ) {
    super(message);
  }

  static from(error: unknown): LocalFailure {
    return error instanceof LocalFailure ? error : new LocalFailure(messageOf(error));
  }

  /** The same failure, for something that needed what failed. */
  passedOn(): LocalFailure {
    const failure = new LocalFailure(this.message, this.kind, this.place);
    failure.isSecondHand = true;
    return failure;
  }
}

/** Ends the run at once: a wrong key, an unknown model, spent credit. Says what to do. */
export class FatalError extends Error {
  constructor(
    message: string,
    readonly place?: Place,
  ) {
    super(message);
  }
}

/** The run was asked for wrongly, so it never starts: a missing input, an unknown param. */
export class UsageError extends Error {
  constructor(
    message: string,
    readonly place?: Place,
  ) {
    super(message);
  }
}
