// Gets every sample of a batch from an endpoint: queued, split, topped up and tried again.
import type { Batch } from "../../engine/model.js";
import { textOfMessage, type ModelRequest, type Reply } from "../../protocol/calls.js";
import { sleep } from "../abort.js";
import { deferred, type Deferred } from "../deferred.js";
import type { Gate, Outcome } from "./gate.js";
import { Setback, type History, type RetryPolicy } from "./retry.js";

export interface Sample {
  /** Its place in the batch. */
  position: number;
  seed: number;
}

/** What came of one request. It may hold some replies and still have gone wrong. */
export interface Delivery {
  /** In the order of the samples asked for. */
  replies: (Reply | undefined)[];
  /** A `Setback` is tried again; any other error fails the samples that have no reply. */
  error?: unknown;
}

/** How requests reach one model. */
export interface Transport {
  /** Names the endpoint in notices' ids. */
  name: string;
  gate: Gate;
  policy: RetryPolicy;
  /** The most samples that one request may ask for, as far as is known now. */
  widest(request: ModelRequest): number;
  /** Never rejects. */
  send(batch: Batch, samples: Sample[]): Promise<Delivery>;
}

type Order = Sample & Deferred<Reply>;

/** Requests that begin with the same this many characters are sent together. */
const PREFIX_LENGTH = 256;
/** A burst of refusals is one pause, and gets one notice. */
const LEAST_NOTICED_MS = 200;

export function dispatch(batch: Batch, transport: Transport): Promise<Reply>[] {
  const orders = batch.seeds.map((seed, position) => ({ position, seed, ...deferred<Reply>() }));
  if (orders.length > 0) void new Errand(batch, transport, orders).run(false);
  return orders.map(({ promise }) => promise);
}

/** One request, until each of its samples has a reply or has failed. */
class Errand {
  private history?: History;
  /** The id of the notice that it has up. */
  private notice?: string;

  constructor(
    private readonly batch: Batch,
    private readonly transport: Transport,
    private orders: Order[],
  ) {}

  async run(hasWaited: boolean): Promise<void> {
    try {
      for (let isRepeat = hasWaited; this.orders.length > 0; isRepeat = true) {
        const waitMs = await this.sendOnce(isRepeat);
        if (waitMs > 0) await sleep(waitMs, this.batch.signal);
      }
    } catch (error) {
      this.withdrawNotice();
      for (const order of this.orders) order.reject(error);
    }
  }

  /** Gives how long to wait before asking for what is still missing. */
  private async sendOnce(hasWaited: boolean): Promise<number> {
    const { batch, transport } = this;
    const { gate } = transport;
    const pass = await gate.enter(prefixOf(batch.request), batch.signal, hasWaited);
    let outcome: Outcome = "failed";
    try {
      this.withdrawNotice();
      batch.signal.throwIfAborted();
      // Only now, as more may have been learned about the server while this waited.
      this.handOffSurplus();
      batch.onSent(this.orders.map(({ position }) => position));
      const { replies, error } = await transport.send(batch, this.orders);
      if (replies.some(Boolean)) outcome = "answered";
      this.settle(replies);

      if (error === undefined || this.orders.length === 0) return 0;
      batch.signal.throwIfAborted();
      if (!(error instanceof Setback)) throw error;
      if (error.kind !== "busy") {
        this.history ??= { tries: {}, answeredBefore: gate.answered };
        const waitMs = transport.policy.waitFor(error, error.kind, this.history);
        if (waitMs > 0) this.postNotice("retry", `${error.message} Trying again`, waitMs);
        return waitMs;
      }
      outcome = "turned-away";
      this.pauseAll(error);
      return 0;
    } finally {
      gate.leave(pass, outcome);
    }
  }

  private settle(replies: Delivery["replies"]): void {
    const asked = this.orders;
    this.orders = asked.filter((_, at) => replies[at] === undefined);
    replies.forEach((reply, at) => reply && asked[at]?.resolve(reply));
  }

  private handOffSurplus(): void {
    const width = this.transport.widest(this.batch.request);
    while (this.orders.length > width) {
      const surplus = this.orders.splice(-(this.orders.length % width || width));
      void new Errand(this.batch, this.transport, surplus).run(true);
    }
  }

  private pauseAll(setback: Setback): void {
    const { gate, policy } = this.transport;
    const pauseMs = policy.pauseFor(setback);
    if (pauseMs - gate.pauseLeft >= LEAST_NOTICED_MS) {
      this.postNotice("busy", `${setback.message} Going on`, pauseMs);
    }
    gate.pause(pauseMs);
  }

  private postNotice(kind: string, message: string, waitMs: number): void {
    this.notice = `${kind}:${this.transport.name}`;
    this.batch.onNotice({ id: this.notice, message, waitMs });
  }

  private withdrawNotice(): void {
    if (this.notice) this.batch.onNotice({ id: this.notice, message: null });
    this.notice = undefined;
  }
}

function prefixOf({ model, messages: [first] }: ModelRequest): string {
  return `${model}\n${first ? textOfMessage(first).slice(0, PREFIX_LENGTH) : ""}`;
}
