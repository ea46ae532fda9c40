// The `openai` client, held to one address: its headers, retries and redirects are ours to decide.
import OpenAI, { APIError } from "openai";
import { Stream } from "openai/streaming";
import { excerpt, messageOf } from "../../protocol/text.js";
import { isRecord, type Json, type JsonRecord } from "../../protocol/values.js";
import type { Address } from "./address.js";
import { Complaint, complaintIn } from "./complaint.js";
import { hideKey } from "./secrecy.js";

/** A whole body may hold many replies. An event holds one, and the client is slow on long ones. */
const MOST_MEGABYTES = { body: 32, event: 2 };
/** Callers keep their own time, through the signal. */
const NO_TIMEOUT = 2 ** 31 - 1;

/** Carries a failure of `fetch` past the client, which would make all kinds of timeout one. */
class Unsent extends Error {
  constructor(readonly reason: unknown) {
    super("The request was not sent.");
  }
}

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
        const sending = fetch(url, { ...init, headers, redirect: "manual" });
        const response = await sending.catch((error) => Promise.reject(new Unsent(error)));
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
      const { isStream, whole } = await peek(response, meter);
      const events = isStream
        ? Stream.fromSSEResponse<Json>(whole, controller, this.client)
        : [parseBody(await whole.text())];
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
  let isStream = false;
  const read = async () => {
    const piece = (await reader?.read())?.value;
    meter.bytes += piece?.length ?? 0;
    const most = isStream ? MOST_MEGABYTES.event : MOST_MEGABYTES.body;
    if (meter.bytes <= most * 2 ** 20) return piece;
    await reader?.cancel();
    throw new Complaint({ code: "oversize", message: `The limit is ${most} MB at a time.` });
  };

  let first: Uint8Array | undefined;
  let opening: string;
  do {
    first = await read();
    opening = new TextDecoder().decode(first).trimStart();
  } while (first && opening === "");
  isStream = !/^[[{<]/.test(opening);

  const body = new ReadableStream<Uint8Array>({
    start: (stream) => first && stream.enqueue(first),
    async pull(stream) {
      const piece = await read();
      if (piece) stream.enqueue(piece);
      else stream.close();
    },
    cancel: (reason) => reader?.cancel(reason),
  });
  return { isStream, whole: new Response(body) };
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
  let cause = error instanceof Error && error.cause instanceof Unsent ? error.cause.reason : error;
  while (cause instanceof Error && cause.cause) cause = cause.cause;
  const code = isRecord(cause) && typeof cause.code === "string" ? cause.code : "";
  return { type: "network", code, message: excerpt(messageOf(cause), 200) || code };
}
