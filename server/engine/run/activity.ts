import { Stopwatch } from "./stopwatch.js";

/** How long the engine may compute before it lets signals, messages and replies in. */
const BREATH_MS = 25;

/** A promise for a branch to be left on. Each is new, so that the branch can be collected. */
export function never<T>(): Promise<T> {
  return new Promise(() => undefined);
}

export function nextTick(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}

/**
 * Knows what a run is waiting for in the outside world. When that is nothing, nothing more can
 * happen and the run is over, whether or not anyone reads what its branches gave.
 */
export class Activity {
  readonly stopwatch = new Stopwatch();
  private waits = 0;
  private hasEnded = false;
  private held?: { until: Promise<void>; release: () => void };
  private breath?: Promise<void>;
  private breathedAt = performance.now();

  constructor(private readonly onIdle: () => void) {}

  get isBreathing(): boolean {
    return this.breath !== undefined;
  }

  /** Waits for the outside world. Once the run has ended, the caller is never woken. */
  async waitFor<T>(outside: Promise<T>): Promise<T> {
    this.waits += 1;
    try {
      return await outside;
    } finally {
      while (this.held) await this.held.until;
      if (this.hasEnded) await never();
      this.waits -= 1;
      this.checkIdle();
    }
  }

  checkIdle(): void {
    if (this.waits > 0) return;
    // All that follows from the last answer happens before the next tick.
    setImmediate(() => this.waits === 0 && !this.hasEnded && this.onIdle());
  }

  /** Loops await this, so that a run that makes no calls can still be stopped. */
  breathe(): Promise<void> | undefined {
    if (this.hasEnded) return never();
    if (!this.breath && performance.now() - this.breathedAt < BREATH_MS) return undefined;
    return (this.breath ??= this.waitFor(nextTick()).then(() => {
      this.breath = undefined;
      this.breathedAt = performance.now();
    }));
  }

  hold(): void {
    if (this.held) return;
    let release = () => {};
    const until = new Promise<void>((resolve) => (release = resolve));
    this.held = { until, release };
    this.stopwatch.pause();
  }

  release(): void {
    this.held?.release();
    this.held = undefined;
    if (!this.hasEnded) this.stopwatch.resume();
  }

  end(): void {
    this.hasEnded = true;
    this.stopwatch.pause();
  }
}
