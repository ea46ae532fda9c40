// The `openai` client, held to one address: its headers, retries and redirects are ours to decide.
import type { IncomingMessage } from "node:http";
import OpenAI from "openai";
import type { Address } from "./address.js";
import { send, type Sent } from "./http.js";

type Options = Parameters<OpenAI["buildRequest"]>[0];
type Built = Awaited<ReturnType<OpenAI["buildRequest"]>>;

/**
 * What the client takes for a response. It is shown only a success, as it would drop the body of an
 * error that isn't in OpenAI's shape, and the cause of a timeout.
 */
interface Exchange extends Sent {
  ok: true;
  headers: Map<string, string>;
}

/** Builds none of the classes of `fetch`, which are slow. Callers keep their own time. */
export class Client extends OpenAI {
  private readonly ownHeaders: Record<string, string>;

  constructor(address: Address) {
    super({
      baseURL: address.baseUrl,
      defaultQuery: address.query,
      apiKey: "unused",
      maxRetries: 0,
      logLevel: "off",
    });
    this.ownHeaders = headersFor(address);
  }

  /** Leaves out the client's headers, which it fills from OPENAI_* for any host. */
  override async buildRequest({ method, path, body, signal }: Options): Promise<Built> {
    const req = { method, signal, body: body ? JSON.stringify(body) : undefined };
    return { req: req as Built["req"], url: this.buildURL(path, undefined), timeout: 0 };
  }

  /** The client then loads `Headers` for its log, which is best done while the server works. */
  override async fetchWithTimeout(url: unknown, init: RequestInit = {}): Promise<Response> {
    const { outcome } = await send(String(url), init, this.ownHeaders);
    const exchange: Exchange = { ok: true, headers: new Map(), outcome };
    return exchange as unknown as Response;
  }
}

export interface ClientCall {
  asResponse(): Promise<unknown>;
}

/** What really came of one of the client's requests. */
export async function outcomeOf(call: ClientCall): Promise<IncomingMessage> {
  return ((await call.asResponse()) as Exchange).outcome;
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
