// A model behind an OpenAI-compatible server.
import { distance } from "fastest-levenshtein";
import { FatalError, LocalFailure } from "../../engine/errors.js";
import type { Batch, Model } from "../../engine/model.js";
import type { ModelRequest, Reply } from "../../protocol/calls.js";
import { count, excerpt, showDuration } from "../../protocol/text.js";
import type { JsonRecord } from "../../protocol/values.js";
import { onAbort } from "../abort.js";
import { answerOf } from "../answer.js";
import type { Tariff } from "../prices.js";
import { dispatch, type Delivery, type Sample, type Transport } from "../remote/dispatch.js";
import { Setback } from "../remote/retry.js";
import { estimateInput, worstCaseOf } from "../tokens.js";
import { billOf, shareOut, wasPromptCut, type Bill } from "./bill.js";
import { Complaint } from "./complaint.js";
import { Completion } from "./completion.js";
import { diagnoseAccess, diagnoseRest, isOverflow, NotFound, overflowFailure } from "./diagnose.js";
import { Dialect } from "./dialect.js";
import type { Endpoint } from "./endpoint.js";
import { hideKey, keyFilter } from "./secrecy.js";
import { Watchdog } from "./watchdog.js";

const MOST_NAMES_SHOWN = 8;

export class ServerModel implements Model {
  private readonly dialect: Dialect;
  private readonly transport: Transport;
  /** Shared by the requests that find the model missing at the same moment. */
  private listing?: Promise<string[]>;

  constructor(
    readonly id: string,
    private readonly name: string,
    private readonly endpoint: Endpoint,
    private readonly tariff: Tariff | undefined,
  ) {
    const { address, gate, policy } = endpoint;
    this.dialect = new Dialect(name, address.provider);
    this.transport = {
      name: address.baseUrl,
      gate,
      policy,
      widest: (request) => this.dialect.widest(request),
      send: (batch, samples) => this.send(batch, samples),
    };
  }

  worstCase(request: ModelRequest) {
    return worstCaseOf(request, this.tariff);
  }

  sample(batch: Batch): Promise<Reply>[] {
    return dispatch(batch, this.transport);
  }

  private async send(batch: Batch, samples: Sample[]): Promise<Delivery> {
    const started = performance.now();
    const body = this.dialect.word(
      batch.request,
      samples.map(({ seed }) => seed),
    );
    const { completion, failure } = await this.listen(batch, samples, body);
    const replies = this.repliesIn(completion, batch, performance.now() - started);
    if (failure instanceof Complaint && !batch.signal.aborted) {
      return { replies, error: await this.diagnose(failure, body, batch.request) };
    }
    if (failure) return { replies, error: failure };

    const given = replies.filter(Boolean).length;
    if (given === 0 || given < completion.choices.size) {
      const message = `${this.endpoint.address.title} ended a reply before it was finished.`;
      return { replies, error: new Setback("broken", message) };
    }
    if (given < samples.length) this.dialect.learnWidth(given);
    if (!replies.some((reply) => reply?.thinking)) return { replies };

    this.dialect.learnThatItThinks();
    // Those were stopped in mid-thought, and are asked for again without the stops.
    const isSpoilt = (reply?: Reply) => "stop" in body && reply?.finish === "empty";
    return { replies: replies.map((reply) => (isSpoilt(reply) ? undefined : reply)) };
  }

  /** Reads a completion for as long as it comes. What came before a failure is kept. */
  private async listen(batch: Batch, samples: Sample[], body: JsonRecord) {
    const { address, connection } = this.endpoint;
    const filters = samples.map(() => keyFilter(address.key));
    const completion = new Completion(samples.length, (index, piece) => {
      const text = filters[index]?.(piece);
      if (text) batch.onText(samples[index]?.position ?? 0, text);
    });
    const controller = new AbortController();
    const forget = onAbort(batch.signal, () => controller.abort());
    const watchdog = new Watchdog(address.title, batch.onNotice, () => controller.abort());
    let failure: unknown;
    try {
      for await (const event of connection.complete(body, controller)) {
        if (completion.add(event)) watchdog.feed();
        if (completion.isOversize) throw new LocalFailure(`${address.title} sent too much.`);
      }
    } catch (error) {
      failure = error;
    }
    watchdog.stop();
    forget();
    if (watchdog.silenceMs !== undefined) {
      const silence = showDuration(watchdog.silenceMs);
      failure = new Setback("stalled", `${address.title} sent nothing for ${silence}.`);
    }
    // The client ends an aborted stream as if it were whole.
    return { completion, failure: batch.signal.aborted ? batch.signal.reason : failure };
  }

  private repliesIn(completion: Completion, batch: Batch, ms: number): (Reply | undefined)[] {
    const ended = [...completion.choices].filter(([, choice]) => choice.ending);
    if (ended.length === 0) return [];
    const choices = ended.map(([, choice]) => choice);
    const request = { ...batch.request, maxTokens: this.dialect.capOf(batch.request) };
    const bill = billOf(completion.usage, request, choices, this.tariff);
    this.warn(batch, bill, completion.choices.size);

    const hide = (text: string) => hideKey(text, this.endpoint.address.key, "reply");
    const servedBy = completion.servedBy && { servedBy: excerpt(hide(completion.servedBy), 200) };
    const shares = shareOut(bill, choices);
    const replies: (Reply | undefined)[] = [];
    ended.forEach(([index, { content, reasoning, refusal, ending = "stop" }], at) => {
      const written = {
        content: hide(content),
        reasoning: hide(reasoning),
        refusal: hide(refusal),
      };
      const answer = answerOf({ ...written, ending }, request);
      replies[index] = { ...answer, ...(shares[at] ?? bill), ms, ...servedBy };
    });
    return replies;
  }

  private warn({ request, onWarning }: Batch, { usage }: Bill, choices: number): void {
    this.dialect.warnOfLosses(request, onWarning);
    if (wasPromptCut(request, usage)) {
      onWarning(
        "prompt-cut",
        `${this.id} read only ${count(usage.input, "token")} of a prompt of about ` +
          `${count(estimateInput(request), "token")}, so the server seems to have cut it. ` +
          "Give the model a longer context (num_ctx in Ollama), or put less in the prompt.",
      );
    }
    if (usage.output > (request.maxTokens + 1) * choices) {
      onWarning(
        "cap-ignored",
        `${this.id} wrote more than max_tokens allows, so a budget of tokens or dollars can't be kept.`,
      );
    }
  }

  private async diagnose(complaint: Complaint, body: JsonRecord, request: ModelRequest) {
    const { address } = this.endpoint;
    if (isOverflow(complaint)) return overflowFailure(complaint, this.id, estimateInput(request));
    const verdict = diagnoseAccess(complaint, address);
    if (verdict instanceof NotFound) return this.explainMissing(verdict);
    if (verdict) return verdict;
    if (this.dialect.learn(complaint, body, request)) {
      return new Setback("reworded", `${address.title} refuses every wording of the request.`);
    }
    return diagnoseRest(complaint, address);
  }

  private async explainMissing({ message }: NotFound): Promise<Error> {
    const names = await (this.listing ??= this.endpoint.list().catch(() => []));
    this.listing = undefined;
    if (names.length === 0) {
      const advice = `Check the model's name ("${this.name}") and the address, which often ends in /v1.`;
      return new FatalError(`${message} ${advice}`);
    }
    if (names.includes(this.name)) {
      return new FatalError(`${message} It lists "${this.name}", which may not be a chat model.`);
    }
    const nearest = names.toSorted((a, b) => distance(a, this.name) - distance(b, this.name));
    const shown = nearest.slice(0, MOST_NAMES_SHOWN).map((name) => excerpt(name, 100));
    const more = names.length > shown.length ? ` and ${names.length - shown.length} more` : "";
    return new FatalError(
      `${message} It has no model "${this.name}". Choose one of ${shown.join(", ")}${more}.`,
    );
  }
}
