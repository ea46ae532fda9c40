// The `openai` client, held to one address: its headers, retries and redirects are ours to decide.
import OpenAI, { APIError } from "openai";
import { Stream } from "openai/streaming";
import { excerpt, messageOf } from "../../protocol/text.js";
import { isRecord, type Json, type JsonRecord } from "../../protocol/values.js";
import type { Address } from "./address.js";
import { Complaint, complaintIn } from "./complaint.js";
import { hideKey } from "./secrecy.js";

/** Of a body that isn't a stream, or of one event of a stream. */
const MAX_BODY_BYTES = 32 * 1024 * 1024;
/** Callers keep their own time, through the signal. */
const NO_TIMEOUT = 2 ** 31 - 1;

/** Both of its methods fail with a `Complaint`, in which the key is hidden. */
export class Connection {
  private readonly client: OpenAI;

  constructor(private readonly address: Address) {
    const headers = headersFor(address);
    this.client = new OpenAI({
      baseURL: address.baseUrl,
      defaultQuery: address.query,
      apiKey: "unused",
      maxRetries: 0,
      timeout: NO_TIMEOUT,
      logLevel: "off",
      // The client's headers are dropped whole: it fills them from OPENAI_* for any host.
      fetch: async (url, init) => {
        const response = await fetch(url, { ...init, headers, redirect: "manual" });
        return response.ok ? response : withReadableError(response);
      },
    });
  }

  async get(path: string, signal: AbortSignal): Promise<Json> {
    try {
      const response = await this.client.get(path, { signal }).asResponse();
      return parseBody(await readText(response));
    } catch (error) {
      throw this.explain(error);
    }
  }

  /** The events of a completion. A server that doesn't stream gives one, which holds it all. */
  async *complete(body: JsonRecord, controller: AbortController): AsyncGenerator<JsonRecord> {
    try {
      const options = { body, signal: controller.signal };
      const response = await this.client.post("/chat/completions", options).asResponse();
      const meter = { bytes: 0 };
      const { opening, whole } = await peek(response, meter);
      const events = /^[[{<]/.test(opening)
        ? [parseBody(await whole.text())]
        : Stream.fromSSEResponse<Json>(whole, controller, this.client);
      for await (const event of events) {
        meter.bytes = 0;
        const failure = complaintIn(event);
        if (failure) throw new Complaint(failure);
        if (isRecord(event)) yield event;
      }
    } catch (error) {
      throw this.explain(error);
    }
  }

  private explain(error: unknown): Complaint {
    const hide = (text: string) => hideKey(text, this.address.key, "message");
    if (error instanceof Complaint) return error.map(hide);
    if (error instanceof APIError && error.error !== undefined) {
      const fields = complaintIn({ error: error.error as Json });
      return new Complaint(fields ?? {}, error.status, error.headers).map(hide);
    }
    return new Complaint(networkFailure(error)).map(hide);
  }
}

function headersFor({ provider, key }: Address): Record<string, string> {
  const { name } = provider;
  const { OPENAI_ORG_ID, OPENAI_PROJECT_ID } = process.env;
  const headers = Object.entries({
    "content-type": "application/json",
    "user-agent": "thicket",
    authorization: key && `Bearer ${key}`,
    ...(name === "azure" && { "api-key": key }),
    ...(name === "anthropic" && { "x-api-key": key, "anthropic-version": "2023-06-01" }),
    ...(name === "openai" && {
      "openai-organization": OPENAI_ORG_ID,
      "openai-project": OPENAI_PROJECT_ID,
    }),
  });
  return Object.fromEntries(headers.filter((entry): entry is [string, string] => !!entry[1]));
}

/** The client keeps an error's body only where that is `{ error }`. */
async function withReadableError(response: Response): Promise<Response> {
  const text = await readText(response).catch(() => "");
  const body = parseLeniently(text);
  const plain = text.trimStart().startsWith("<") ? response.statusText : text;
  const error = complaintIn(body) ?? complaintIn({ error: body ?? plain }) ?? {};
  const { status, headers } = response;
  return new Response(status === 304 ? null : JSON.stringify({ error }), { status, headers });
}

async function readText(response: Response): Promise<string> {
  const { whole } = await peek(response, { bytes: 0 });
  return whole.text();
}

/** Finds how a body begins, since servers mislabel it, and stops it from growing without end. */
async function peek(response: Response, meter: { bytes: number }) {
  const reader = response.body?.getReader();
  const read = async () => {
    const piece = (await reader?.read())?.value;
    meter.bytes += piece?.length ?? 0;
    if (meter.bytes <= MAX_BODY_BYTES) return piece;
    await reader?.cancel();
    throw new Complaint({ code: "oversize", message: "The body is larger than 32 MB." });
  };

  let first: Uint8Array | undefined;
  let opening: string;
  do {
    first = await read();
    opening = new TextDecoder().decode(first).trimStart();
  } while (first && opening === "");

  const body = new ReadableStream<Uint8Array>({
    start: (stream) => first && stream.enqueue(first),
    async pull(stream) {
      const piece = await read();
      if (piece) stream.enqueue(piece);
      else stream.close();
    },
    cancel: (reason) => reader?.cancel(reason),
  });
  return { opening, whole: new Response(body) };
}

function parseBody(text: string): Json {
  const body = parseLeniently(text);
  if (body !== undefined) return body;
  if (text.trimStart().startsWith("<")) throw new Complaint({ code: "web_page" });
  throw new Complaint({ message: "The body is not JSON." });
}

function parseLeniently(text: string): Json | undefined {
  try {
    return JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
}

/** The innermost cause says what happened; those around it say only "fetch failed". */
function networkFailure(error: unknown): JsonRecord {
  if (error instanceof SyntaxError) return { message: "An event of the stream is not JSON." };
  if (error instanceof OpenAI.APIConnectionTimeoutError) {
    return { type: "network", code: "ETIMEDOUT", message: "timed out" };
  }
  let cause = error;
  while (cause instanceof Error && cause.cause) cause = cause.cause;
  const code = isRecord(cause) && typeof cause.code === "string" ? cause.code : "";
  return { type: "network", code, message: excerpt(messageOf(cause), 200) || code };
}
