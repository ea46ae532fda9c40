// Runs samples side by side, in step, so that each pass over the weights serves them all.
import { setImmediate as nextTurn } from "node:timers/promises";
import type { LlamaContext, LlamaContextSequence, LlamaModel, Token } from "node-llama-cpp";
import { LocalFailure } from "../../engine/errors.js";
import { messageOf } from "../../protocol/text.js";
import { PrefixQueue } from "../queue.js";
import type { Draw } from "./draw.js";
import type { Threads } from "./threads.js";

interface Slot {
  sequence: LlamaContextSequence;
  draw?: Draw;
}

/** The library has no public way to copy a sequence. Its version is pinned, and a test covers this. */
interface Copying {
  _copyStateFromOtherSequence(source: LlamaContextSequence, length: number): Promise<boolean>;
}

const MOST_SLOTS = 8;
const SHORTEST_CONTEXT = 1024;
/** A copy is worth making when it saves reading this many tokens. */
const WORTH_COPYING = 8;
/** A long prompt is read in pieces, so that Stop is heard between them. */
const PIECE = 256;

export class Scheduler {
  private readonly queue = new PrefixQueue<{ prefix: string; draw: Draw }>();
  private context?: LlamaContext;
  private slots: Slot[] = [];
  private running?: Promise<void>;
  private isStopped = false;

  constructor(
    private readonly model: LlamaModel,
    private readonly threads: Threads,
    private readonly mostSlots = MOST_SLOTS,
  ) {}

  add(draws: Draw[]): void {
    for (const draw of draws) this.queue.push({ prefix: "", draw });
    this.running ??= this.run();
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    await this.running;
  }

  private async run(): Promise<void> {
    // Requests that are made together start together.
    await nextTurn();
    do {
      await this.admit();
      this.threads.adjust();
      // In the order of the slots: llama.cpp batches only neighbouring sequences, rising.
      await Promise.all(this.slots.map((slot) => this.step(slot)));
    } while (this.isBusy || !this.queue.isEmpty);
    this.running = undefined;
  }

  private get isBusy(): boolean {
    return this.slots.some(({ draw }) => draw);
  }

  private async step(slot: Slot): Promise<void> {
    const { draw } = slot;
    if (!draw) return;
    await this.attempt(draw, () => draw.step());
    if (draw.isOver) slot.draw = undefined;
  }

  private async admit(): Promise<void> {
    for (let next = this.queue.shift(); next; next = this.queue.shift()) {
      const { draw } = next;
      if (draw.isOver) continue;
      const fits = draw.length <= (this.context?.contextSize ?? 0);
      const hasRoom = fits ? this.slots.some((slot) => !slot.draw) : !this.isBusy;
      if (!hasRoom) return this.queue.unshift(next);
      await this.attempt(draw, async () => {
        if (!fits) await this.resize(draw.length);
        await this.seat(draw);
      });
    }
  }

  private async attempt(draw: Draw, work: () => Promise<void>): Promise<void> {
    try {
      if (this.isStopped) throw new Error("it was closed");
      await work();
    } catch (error) {
      draw.fail(new LocalFailure(`The embedded model failed: ${messageOf(error)}`));
    }
  }

  /** Memory goes with slots times their length, so longer requests get fewer slots. */
  private async resize(length: number): Promise<void> {
    const { model } = this;
    await this.context?.dispose();
    this.context = undefined;
    this.slots = [];

    const rounded = Math.max(SHORTEST_CONTEXT, 2 ** Math.ceil(Math.log2(length)));
    const contextSize = Math.min(rounded, model.trainContextSize);
    const allTokens = model.size < 1e9 ? 16_384 : 8192;
    const sequences = Math.max(1, Math.min(this.mostSlots, Math.floor(allTokens / contextSize)));
    const context = await this.threads.withAll(() =>
      model.createContext({
        contextSize,
        sequences,
      }),
    );
    this.context = context;
    this.slots = Array.from({ length: sequences }, () => ({ sequence: context.getSequence() }));
  }

  /** Reads only the part of the prompt that no slot has read already. */
  private async seat(draw: Draw): Promise<void> {
    const slot = this.slots.find((candidate) => !candidate.draw);
    if (!slot) return;
    draw.announce();
    const { sequence } = slot;
    const head = draw.prompt.tokens.slice(0, -1);
    await this.borrow(sequence, head);
    await sequence.adaptStateToTokens(head, false);
    const reused = sequence.nextTokenIndex;
    for (let at = reused; at < head.length && !draw.isOver; at += PIECE) {
      this.threads.adjust();
      await sequence.evaluateWithoutGeneratingNewTokens(head.slice(at, at + PIECE));
    }
    draw.begin(sequence, reused);
    slot.draw = draw;
  }

  private async borrow(sequence: LlamaContextSequence, tokens: Token[]): Promise<void> {
    const sharedBy = (one: LlamaContextSequence) =>
      one.compareContextTokens(tokens).firstDifferentIndex;
    const lender = this.slots
      .map((slot) => slot.sequence)
      .reduce((best, other) => (sharedBy(other) > sharedBy(best) ? other : best), sequence);
    if (sharedBy(lender) < sharedBy(sequence) + WORTH_COPYING) return;

    const copying = sequence as LlamaContextSequence & Copying;
    const isCopied = await copying._copyStateFromOtherSequence(lender, sharedBy(lender));
    if (!isCopied) await sequence.clearHistory();
  }
}
