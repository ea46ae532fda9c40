// One endpoint's door. Every branch of every run passes through it, so that they slow down together.
import { onAbort } from "../abort.js";
import { PrefixQueue } from "../queue.js";

/** Leave to have one request open. */
export interface Pass {
  /** How many were open once this one was, itself included. */
  crowd: number;
}

export type Outcome = "answered" | "turned-away" | "failed";

interface Waiter {
  prefix: string;
  signal: AbortSignal;
  admit(pass: Pass): void;
}

/** Of the stride, once a request has been turned away. */
const STRIDE = { byTheClock: 3, least: 8, factor: 16, most: 512 };

export class Gate {
  /** How many requests the endpoint has answered. */
  answered = 0;
  private readonly queue = new PrefixQueue<Waiter>();
  private open = 0;
  private waiting = 0;
  private limit: number;
  /** The largest crowd that has lately been served. */
  private proven = 0;
  /** How many answers earn one more slot, and how many have come since the limit last changed. */
  private stride = 1;
  private earned = 0;
  private hasJustGrown = false;
  private pausedUntil = 0;
  private timer?: NodeJS.Timeout;

  /** A gate with a lower `start` grows to `most` as answers come. */
  constructor(
    private readonly most: number,
    start = most,
  ) {
    this.limit = start;
  }

  /** Whether more than one request is open. */
  get isShared(): boolean {
    return this.open > 1;
  }

  get pauseLeft(): number {
    return Math.max(0, this.pausedUntil - performance.now());
  }

  /** Waits for a slot. A request that has had its turn before goes first. */
  enter(prefix: string, signal: AbortSignal, hasWaited: boolean): Promise<Pass> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const forget = onAbort(signal, () => {
        this.waiting--;
        reject(signal.reason);
        if (this.waiting === 0) this.admitWaiters();
      });
      const admit = (pass: Pass) => {
        forget();
        resolve(pass);
      };
      this.waiting++;
      if (hasWaited) this.queue.unshift({ prefix, signal, admit });
      else this.queue.push({ prefix, signal, admit });
      this.admitWaiters();
    });
  }

  leave(pass: Pass, outcome: Outcome): void {
    this.open--;
    if (outcome === "answered") this.grow(pass);
    if (outcome === "turned-away") this.shrink();
    this.admitWaiters();
  }

  /** Lets nothing new through for a while. */
  pause(ms: number): void {
    this.pausedUntil = Math.max(this.pausedUntil, performance.now() + ms);
  }

  private grow({ crowd }: Pass): void {
    this.answered++;
    this.proven = Math.max(this.proven, crowd);
    if (this.limit >= this.most || ++this.earned < this.stride) return;
    if (this.hasJustGrown) this.stride = Math.ceil(this.stride / 2);
    this.limit++;
    this.earned = 0;
    this.hasJustGrown = true;
  }

  private shrink(): void {
    if (this.open > 0) {
      // What is still open is what the server was willing to take.
      this.limit = Math.min(this.limit, this.open);
      // Trying for one more costs a pause when it fails, so each failure makes the next try later.
      const stride = this.hasJustGrown ? this.stride * STRIDE.factor : this.stride;
      this.stride = Math.max(STRIDE.least, Math.min(STRIDE.most, stride));
    } else {
      // It took nothing, so it counts requests by the clock: the pause is the cure, not the limit.
      this.limit = Math.max(1, this.proven);
      this.proven = Math.floor(this.proven / 2);
      this.stride = STRIDE.byTheClock;
    }
    this.earned = 0;
    this.hasJustGrown = false;
  }

  private admitWaiters(): void {
    clearTimeout(this.timer);
    if (this.waiting === 0) {
      while (this.queue.shift());
      return;
    }
    if (this.pauseLeft > 0) {
      this.timer = setTimeout(() => this.admitWaiters(), Math.ceil(this.pauseLeft));
      return;
    }
    while (this.open < this.limit) {
      const waiter = this.queue.shift();
      if (!waiter) return;
      if (waiter.signal.aborted) continue;
      this.waiting--;
      waiter.admit({ crowd: ++this.open });
    }
  }
}
