// Hands samples to a model in batches. That is transport only: it changes no key and no result.
import type { ModelRequest, Reply } from "../../protocol/calls.js";
import type { CallKey } from "../../protocol/events.js";
import type { Site } from "../../protocol/sites.js";
import type { JsonRecord } from "../../protocol/values.js";
import { compareTexts } from "../../protocol/text.js";
import type { Model } from "../model.js";
import type { Run } from "../run/run.js";
import { whenAborted } from "./foreign.js";

interface Errand {
  model: Model;
  request: ModelRequest;
  prompt: Site;
  expects: JsonRecord;
}

interface Wanted {
  key: CallKey;
  number: number;
  resolve(reply: Promise<Reply>): void;
}

export class Dispatcher {
  private gathering = new Map<string, { errand: Errand; samples: Wanted[] }>();

  constructor(private readonly run: Run) {}

  /** All that is asked of one batch before the next tick goes together. */
  send(batch: string, describe: () => Errand, key: CallKey, number: number): Promise<Reply> {
    if (this.gathering.size === 0) setImmediate(() => this.flush());
    const group = this.gathering.get(batch) ?? { errand: describe(), samples: [] };
    this.gathering.set(batch, group);
    return new Promise((resolve) => group.samples.push({ key, number, resolve }));
  }

  private flush(): void {
    const groups = this.gathering;
    this.gathering = new Map();
    for (const { errand, samples } of groups.values()) {
      samples.sort((a, b) => a.number - b.number || compareTexts(a.key, b.key));
      const controller = this.run.newController();
      const { signal } = controller;
      const aborted = whenAborted(signal);
      const replies = this.start(errand, samples, signal).map((one) =>
        Promise.race([aborted, one]),
      );
      samples.forEach((sample, at) => sample.resolve(replies[at] ?? aborted));
      void Promise.allSettled(replies).then(() => this.run.release(controller));
    }
  }

  private start(errand: Errand, samples: Wanted[], signal: AbortSignal): Promise<Reply>[] {
    const { run } = this;
    const { model, request, prompt, expects } = errand;
    const keyAt = (position: number) => samples[position]?.key ?? "";
    try {
      signal.throwIfAborted();
      return model.sample({
        request,
        expects,
        signal,
        seeds: samples.map(({ key }) => parseInt(key.slice(0, 8), 16) >>> 1),
        onSent: (positions) => {
          run.totals.requests += 1;
          run.emit({ type: "sent", at: run.now(), calls: positions.map(keyAt) });
        },
        onText: (position, text) => {
          run.emit({ type: "text", at: run.now(), key: keyAt(position), text });
        },
        onNotice: (notice) => run.emit({ type: "notice", at: run.now(), ...notice }),
        onWarning: (code, message) => run.health.remark(code, message, prompt.place),
      });
    } catch (error) {
      return samples.map(() => Promise.reject(error));
    }
  }
}
