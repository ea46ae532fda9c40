// The `openai` client, held to one address: its headers, retries and redirects are ours to decide.
import type { IncomingMessage } from "node:http";
import OpenAI from "openai";
import { Stream } from "openai/streaming";
import { excerpt, messageOf } from "../../protocol/text.js";
import { isRecord, type Json, type JsonRecord } from "../../protocol/values.js";
import type { Address } from "./address.js";
import { Complaint, complaintIn } from "./complaint.js";
import { Body, send } from "./http.js";
import { hideKey } from "./secrecy.js";

/** Callers keep their own time, through the signal. */
const NO_TIMEOUT = 2 ** 31 - 1;

/** Both of its methods fail with a `Complaint`, in which the key is hidden. */
export class Connection {
  private readonly client: OpenAI;
  /**
   * What really came of each request. The client is shown only a success, as it would drop the body
   * of an error that isn't in OpenAI's shape, and the cause of a timeout.
   */
  private readonly outcomes = new WeakMap<Response, Promise<IncomingMessage>>();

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
      fetch: async (url, init = {}) => {
        const outcome = send(String(url), init, headers);
        await Promise.allSettled([outcome]);
        const response = new Response();
        this.outcomes.set(response, outcome);
        return response;
      },
    });
  }

  async listModels(signal: AbortSignal): Promise<Json> {
    try {
      const body = await this.bodyOf(await this.client.models.list({ signal }).asResponse());
      return parseBody(await body.text());
    } catch (error) {
      throw this.explain(error);
    }
  }

  /** The events of a completion. A server that doesn't stream gives one, which holds it all. */
  async *complete(request: JsonRecord, controller: AbortController): AsyncGenerator<JsonRecord> {
    try {
      const options = { body: request, signal: controller.signal };
      const response = await this.client.post("/chat/completions", options).asResponse();
      const body = await this.bodyOf(response);
      // All that the client needs of a response is a body to iterate.
      const events = body.isStream
        ? Stream.fromSSEResponse<Json>({ body } as unknown as Response, controller, this.client)
        : [parseBody(await body.text())];
      for await (const event of events) {
        body.markEndOfEvent();
        const failure = complaintIn(event);
        if (failure) throw new Complaint(failure);
        if (isRecord(event)) yield event;
      }
    } catch (error) {
      throw this.explain(error);
    }
  }

  private async bodyOf(response: Response): Promise<Body> {
    const incoming = await (this.outcomes.get(response) as Promise<IncomingMessage>);
    const { statusCode = 0, statusMessage = "", headers } = incoming;
    if (statusCode < 300) return Body.of(incoming);

    const text = await Body.of(incoming)
      .then((body) => body.text())
      .catch(() => "");
    const json = parseLeniently(text);
    const plain = text.trimStart().startsWith("<") ? statusMessage : text;
    const fields = complaintIn(json) ?? complaintIn({ error: json ?? plain }) ?? {};
    throw new Complaint(fields, statusCode, headers);
  }

  private explain(error: unknown): Complaint {
    const complaint = error instanceof Complaint ? error : new Complaint(fieldsOf(error));
    return complaint.map((text) => hideKey(text, this.address.key, "message"));
  }
}

function headersFor({ provider, key }: Address): Record<string, string> {
  const { name } = provider;
  const { OPENAI_ORG_ID, OPENAI_PROJECT_ID } = process.env;
  const headers = Object.entries({
    accept: "application/json",
    "accept-encoding": "identity",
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

function fieldsOf(error: unknown): JsonRecord {
  if (error instanceof SyntaxError) return { message: "An event of the stream is not JSON." };
  const inEvent = error instanceof OpenAI.APIError && complaintIn({ error: error.error as Json });
  if (inEvent) return inEvent;
  const code = isRecord(error) && typeof error.code === "string" ? error.code : "";
  return { type: "network", code, message: excerpt(messageOf(error), 200) || code };
}
