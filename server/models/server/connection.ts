// The two things that are asked of a server, and what its answers to them hold.
import OpenAI from "openai";
import { Stream } from "openai/streaming";
import { excerpt, messageOf } from "../../protocol/text.js";
import { isRecord, type Json, type JsonRecord } from "../../protocol/values.js";
import type { Address } from "./address.js";
import { Client, outcomeOf, type ClientCall } from "./client.js";
import { Complaint, complaintIn } from "./complaint.js";
import { Body } from "./http.js";
import { hideKey } from "./secrecy.js";

/** Both of its methods fail with a `Complaint`, in which the key is hidden. */
export class Connection {
  private readonly client: Client;

  constructor(private readonly address: Address) {
    this.client = new Client(address);
  }

  async listModels(signal: AbortSignal): Promise<Json> {
    try {
      const body = await bodyOf(this.client.models.list({ signal }));
      return parseBody(await body.text());
    } catch (error) {
      throw this.explain(error);
    }
  }

  /** The events of a completion. A server that doesn't stream gives one, which holds it all. */
  async *complete(request: JsonRecord, controller: AbortController): AsyncGenerator<JsonRecord> {
    try {
      const options = { body: request, signal: controller.signal };
      const body = await bodyOf(this.client.post("/chat/completions", options));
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

  private explain(error: unknown): Complaint {
    const complaint = error instanceof Complaint ? error : new Complaint(fieldsOf(error));
    return complaint.map((text) => hideKey(text, this.address.key, "message"));
  }
}

/** Of a success. Anything else is thrown as a complaint. */
async function bodyOf(call: ClientCall): Promise<Body> {
  const incoming = await outcomeOf(call);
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
