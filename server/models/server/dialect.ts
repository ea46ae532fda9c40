// How to word a request for one model, as learned from what it refuses.
import type { Batch } from "../../engine/model.js";
import type { ContentPart, Message, ModelRequest } from "../../protocol/calls.js";
import { count } from "../../protocol/text.js";
import { isRecord, type Json, type JsonRecord } from "../../protocol/values.js";
import type { Provider } from "../providers.js";
import type { Complaint } from "./complaint.js";

/** Parameters that a request can do without, and how a complaint names each. */
const OPTIONAL = {
  stream_options: /stream_options|include_usage/i,
  response_format: /response_format|json_schema|response_?schema|structured output/i,
  temperature: /\btemperature\b/i,
  seed: /\bseed\b/i,
  stop: /\bstop(_sequences)?\b/i,
  stream: /\bstream(ing)?\b/i,
};
const NAMES_N =
  /(?<![\\\w-])n(?![\w-])|n_cmpl|one completion choice|multiple candidates|candidate_?count/i;
const UNSUPPORTED = /unsupported|not supported|unknown|unrecogni[sz]ed|not permitted|instead/i;
const OUT_OF_RANGE = /less than|greater than|between|range|above.max|below.min|at most|<=/i;
const NO_SYSTEM = /(system|developer).{0,30}not (supported|enabled)|not support.{0,10}system/i;
/** A cap below this is not worth asking with. */
const LEAST_CAP = 64;

type Warn = Batch["onWarning"];

export class Dialect {
  private samples: number;
  private isGreedyAlone = false;
  private capName: string;
  private readonly refused: Set<string>;
  private readonly refusedSchemas = new Set<string>();
  /** Caps that were lowered to fit a limit on tokens a minute. */
  private readonly caps = new WeakMap<ModelRequest, number>();

  constructor(
    private readonly model: string,
    private readonly provider: Provider,
  ) {
    this.samples = provider.samples;
    this.capName = provider.capName ?? "max_tokens";
    this.refused = new Set(provider.refuses);
  }

  widest({ temperature }: ModelRequest): number {
    return this.isGreedyAlone && temperature === 0 ? 1 : this.samples;
  }

  capOf(request: ModelRequest): number {
    return this.caps.get(request) ?? request.maxTokens;
  }

  word(request: ModelRequest, seeds: number[]): JsonRecord {
    const { temperature, schema } = request;
    const stop = request.stop?.filter(Boolean);
    const messages = this.refused.has("system") ? foldSystem(request.messages) : request.messages;
    const isHeld = schema && !this.refusedSchemas.has(JSON.stringify(schema));
    const optional = Object.entries({
      stream: true,
      stream_options: this.refused.has("stream") ? undefined : { include_usage: true },
      // Some models refuse any `n`, even 1.
      n: seeds.length > 1 ? seeds.length : undefined,
      seed: seeds[0],
      temperature,
      stop: stop?.length ? stop : undefined,
      response_format: isHeld ? responseFormat(schema) : undefined,
    }).filter(([name, value]) => value !== undefined && !this.refused.has(name));
    return {
      model: this.model,
      messages: messages.map(wordMessage),
      [this.capName]: this.capOf(request),
      ...(Object.fromEntries(optional) as JsonRecord),
    };
  }

  /** Says what of a request the model will not be held to. */
  warnOfLosses(request: ModelRequest, warn: Warn): void {
    const { temperature, schema } = request;
    if (temperature !== undefined && this.refused.has("temperature")) {
      warn("parameter-refused", `${this.model} takes no temperature, so it used its own.`);
    }
    const isFree = schema && this.refusedSchemas.has(JSON.stringify(schema));
    if (isFree || (schema && this.refused.has("response_format"))) {
      warn(
        "parameter-refused",
        `${this.model} can't be held to this schema, so its replies were only checked against it.`,
      );
    }
    if (this.caps.has(request)) {
      warn(
        "cap-lowered",
        `max_tokens was lowered to ${count(this.capOf(request), "token")} ` +
          `to fit the limit on tokens a minute for ${this.model}.`,
      );
    }
  }

  /** The server silently gave fewer choices than were asked for. */
  learnWidth(given: number): void {
    this.samples = Math.min(this.samples, given);
  }

  /** A server would look for stops in the thinking too, so they are applied only here. */
  learnThatItThinks(): void {
    this.refused.add("stop");
  }

  /** Whether the request will now be worded in a way that answers the complaint. */
  learn(complaint: Complaint, sent: JsonRecord, request: ModelRequest): boolean {
    const { fields, message, labels } = complaint;
    const status = complaint.status ?? (labels.includes("invalid_request") ? 400 : 0);
    if (/request too large/i.test(message)) return this.shrink(message, sent, request);
    if (![400, 422, 500].includes(status)) return false;

    const param = typeof fields.param === "string" ? fields.param : undefined;
    const names = (name: string, pattern: RegExp) =>
      name in sent && (param && param in sent ? param === name : pattern.test(message));
    if (names("n", NAMES_N) && (status !== 500 || /n_cmpl|choice/.test(message))) {
      return this.narrow(message, Number(sent.n));
    }
    if (NO_SYSTEM.test(message) && JSON.stringify(sent.messages).includes('"role":"system"')) {
      this.refused.add("system");
      return true;
    }
    if (status === 500) return false;

    const capName = "max_tokens" in sent ? "max_tokens" : "max_completion_tokens";
    if (names(capName, new RegExp(capName)) && UNSUPPORTED.test(message)) {
      return this.renameCap(capName);
    }
    const name = Object.entries(OPTIONAL).find((entry) => names(...entry))?.[0];
    // A value that is out of range is the user's to mend, and says nothing about other values.
    if (!name || (name === "temperature" && OUT_OF_RANGE.test(message))) return false;
    if (name === "response_format" && /invalid schema/i.test(message)) {
      this.refusedSchemas.add(JSON.stringify(request.schema));
    } else {
      this.refused.add(name);
    }
    return true;
  }

  private narrow(message: string, asked: number): boolean {
    if (/greedy/i.test(message)) {
      this.isGreedyAlone = true;
      return true;
    }
    const stated = [...message.matchAll(/\d+/g)].map(Number).filter((most) => most < asked);
    const guess = /slots/.test(message) ? Math.floor(asked / 2) : 1;
    this.learnWidth(stated.length > 0 ? Math.max(1, ...stated) : guess);
    return true;
  }

  /** The cap is never dropped, as budgets rest on it. Each name is tried once. */
  private renameCap(refusedName: string): boolean {
    if (refusedName !== (this.provider.capName ?? "max_tokens")) return false;
    this.capName = refusedName === "max_tokens" ? "max_completion_tokens" : "max_tokens";
    return true;
  }

  /** No wait helps a request that is over the limit on tokens a minute all by itself. */
  private shrink(message: string, sent: JsonRecord, request: ModelRequest): boolean {
    if (typeof sent.n === "number") {
      this.learnWidth(Math.floor(sent.n / 2));
      return true;
    }
    const [, limit, requested] = /limit:? (\d+), requested:? (\d+)/i.exec(message) ?? [];
    const asked = Number(sent.max_tokens ?? sent.max_completion_tokens);
    const cap = asked - (Number(requested) - Number(limit));
    if (!(cap >= LEAST_CAP && cap < asked)) return false;
    this.caps.set(request, cap);
    return true;
  }
}

function wordMessage({ role, content }: Message): Json {
  if (typeof content === "string") return { role, content };
  const parts = content.map((part): Json =>
    part.type === "text" ? part : { type: "image_url", image_url: { url: part.url } },
  );
  return { role, content: parts };
}

function foldSystem(messages: Message[]): Message[] {
  const [system, user, ...rest] = messages;
  if (system?.role !== "system" || !user) return messages;
  const parts = [system.content, "\n\n", user.content];
  const content = parts.every((part) => typeof part === "string")
    ? parts.join("")
    : parts.flatMap((part): ContentPart[] =>
        typeof part === "string" ? [{ type: "text", text: part }] : part,
      );
  return [{ role: "user", content }, ...rest];
}

function responseFormat(schema: JsonRecord): Json {
  return { type: "json_schema", json_schema: { name: "reply", schema, strict: isStrict(schema) } };
}

/** OpenAI's strict mode takes no optional field, no map and no untyped value. */
function isStrict(schema: Json | undefined): boolean {
  if (!isRecord(schema)) return false;
  const { type, properties, required, items, anyOf } = schema;
  if (Array.isArray(anyOf)) return anyOf.every(isStrict);
  if (type === "array") return isStrict(items);
  if (type !== "object") return type !== undefined || "enum" in schema;
  if (!isRecord(properties) || !Array.isArray(required)) return false;
  const fields = Object.values(properties);
  return fields.length === required.length && fields.every(isStrict);
}
