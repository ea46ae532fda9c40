import type { Reply } from "../protocol/calls.js";
import type * as Event from "../protocol/events.js";
import type { CallKey, RunEvent } from "../protocol/events.js";

/** All that a saved run received from outside: what running it again must not ask for again. */
export class Recording {
  private readonly replies = new Map<CallKey, Event.CallEnded>();
  private readonly started = new Map<CallKey, Event.EffectStarted>();
  private readonly ended = new Map<CallKey, Event.EffectEnded>();
  /** What the user should hear as the new run starts. */
  readonly warnings: Event.Warned[] = [];

  constructor(events: RunEvent[]) {
    for (const event of events) {
      if (event.type === "reply" && event.reply) this.replies.set(event.key, event);
      if (event.type === "effect") this.started.set(event.key, event);
      if (event.type === "effect-ended") this.ended.set(event.key, event);
    }
  }

  reply(key: CallKey): Reply | undefined {
    return this.replies.get(key)?.reply;
  }

  outcome(key: CallKey): Event.EffectOutcome | undefined {
    return this.ended.get(key)?.outcome;
  }

  /** In the order that they started in. */
  unfinished(kind: Event.EffectStarted["kind"]): Event.EffectStarted[] {
    const effects = [...this.started.values()];
    return effects.filter((effect) => effect.kind === kind && !this.ended.has(effect.key));
  }

  settle(key: CallKey, outcome: Event.EffectOutcome): void {
    this.ended.set(key, { type: "effect-ended", at: 0, key, outcome });
  }

  warn(code: string, message: string): void {
    this.warnings.push({ type: "warning", at: 0, code, message });
  }

  /** The new run saves these first, so that it lacks nothing if it too is cut short. */
  events(): RunEvent[] {
    // An open question is asked anew, if it still comes up.
    return [...this.replies.values(), ...this.unfinished("tool"), ...this.ended.values()];
  }
}
