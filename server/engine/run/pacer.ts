import type { Eventually } from "../eventually.js";
import { nextTick, type Activity } from "./activity.js";

/** Evaluations that start together, so that the samples of one request still travel together. */
const GROUP = 128;
/** How many start in one tick. Those that were put off take only a part, leaving room for theirs. */
const PER_TICK = 1024;
const PUT_OFF_PER_TICK = 256;
/** Past this many unanswered calls, starting more would only fill a queue. */
const MOST_CALLS = 2048;

/**
 * Starts a very wide stage a slice at a time, so that early thoughts finish and free their memory
 * before late ones begin. It changes when evaluations start, and nothing that they give.
 */
export class Pacer {
  private allowance = PER_TICK;
  private readonly putOff = new Set<{ size: number; start(): void }>();
  private calls = 0;
  private isTicking = false;

  constructor(private readonly activity: Activity) {}

  one<T>(start: () => Eventually<T>): Eventually<T> {
    return this.admits(1) ? start() : this.later(1, start);
  }

  many<T>(count: number, start: (number: number) => Eventually<T>): Eventually<T>[] {
    const started: Eventually<T>[] = [];
    for (let first = 0; first < count; first += GROUP) {
      const size = Math.min(GROUP, count - first);
      const turn = this.admits(size) ? undefined : this.later(size, () => undefined);
      for (let number = first; number < first + size; number++) {
        started.push(turn ? turn.then(() => start(number)) : start(number));
      }
    }
    return started;
  }

  /** Waits for a call, which must not reject. */
  async counting<T>(call: Promise<T>): Promise<T> {
    this.calls += 1;
    const result = await call;
    this.calls -= 1;
    if (this.putOff.size > 0) this.tick();
    return result;
  }

  private admits(size: number): boolean {
    this.tick();
    if (this.allowance <= 0 || this.calls >= MOST_CALLS) return false;
    this.allowance -= size;
    return true;
  }

  private later<T>(size: number, start: () => Eventually<T>): Promise<T> {
    return new Promise((resolve) => this.putOff.add({ size, start: () => resolve(start()) }));
  }

  private tick(): void {
    if (this.isTicking) return;
    this.isTicking = true;
    void this.activity.waitFor(nextTick()).then(() => this.startSlice());
  }

  private startSlice(): void {
    this.isTicking = false;
    this.allowance = PER_TICK;
    // With this many calls out, the next one to end starts the ticks again.
    if (this.calls >= MOST_CALLS) return;
    for (const group of this.putOff) {
      if (PER_TICK - this.allowance >= PUT_OFF_PER_TICK || !this.admits(group.size)) break;
      this.putOff.delete(group);
      group.start();
    }
  }
}
