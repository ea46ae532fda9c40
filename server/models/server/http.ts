// Requests over node:http. `fetch` costs a few milliseconds more for each, which shows when a level
// of a search sends fifty at once, and it gives up on a queued request after five minutes.
import { request, type ClientRequest, type IncomingMessage } from "node:http";
import { deferred } from "../deferred.js";
import { Complaint } from "./complaint.js";

const CONNECT_TIMEOUT_MS = 10_000;
/** A whole body may hold many replies. An event holds one, and the client is slow on long ones. */
const MOST_MEGABYTES = { body: 32, event: 2 };

export interface Sent {
  /** Resolves once the response begins. A redirect is a response like any other. */
  outcome: Promise<IncomingMessage>;
}

/** Resolves once the request has left, or has failed to. */
export async function send(
  url: string,
  { method, body, signal }: RequestInit,
  headers: Record<string, string>,
): Promise<Sent> {
  const start = url.startsWith("https:") ? (await import("node:https")).request : request;
  const left = deferred<undefined>();
  const hasLeft = () => left.resolve(undefined);
  const outcome = new Promise<IncomingMessage>((resolve, reject) => {
    signal?.throwIfAborted();
    const outgoing = start(url, { method, headers }, resolve);
    outgoing.on("error", (error: NodeJS.ErrnoException) => {
      const wasStale = outgoing.reusedSocket && ["ECONNRESET", "EPIPE"].includes(error.code ?? "");
      const failure = { type: "network", code: "STALE", message: error.message };
      reject(wasStale ? new Complaint(failure) : error);
    });
    signal?.addEventListener("abort", () => outgoing.destroy(), { once: true });
    if (!outgoing.reusedSocket) limitTimeToConnect(outgoing);
    outgoing.end(body ?? undefined, hasLeft);
  });
  // A server may answer before it has read the whole request.
  outcome.then(hasLeft, hasLeft);
  await left.promise;
  return { outcome };
}

function limitTimeToConnect(outgoing: ClientRequest): void {
  outgoing.once("socket", (socket) => {
    if (!socket.connecting) return;
    const failure = { type: "network", code: "CONNECT_TIMEOUT" };
    const timer = setTimeout(() => outgoing.destroy(new Complaint(failure)), CONNECT_TIMEOUT_MS);
    socket.once("connect", () => clearTimeout(timer));
    outgoing.once("close", () => clearTimeout(timer));
  });
}

/** A response's body, which can't grow without end. */
export class Body {
  /** Judged by how it begins, since servers mislabel it. */
  isStream = false;
  /** What has come and is not yet read. The stream's own iterator costs far more to set up. */
  private readonly pieces: Buffer[] = [];
  private ending?: { error?: unknown };
  private wake?: () => void;
  private bytes = 0;

  private constructor(private readonly incoming: IncomingMessage) {
    incoming.on("data", (piece: Buffer) => this.receive(piece));
    incoming.on("end", () => this.end());
    incoming.on("error", (error) => this.end(error));
  }

  static async of(incoming: IncomingMessage): Promise<Body> {
    const body = new Body(incoming);
    for (let piece = await body.read(); piece; piece = await body.read()) {
      const opening = piece.toString().trimStart();
      if (opening === "") continue;
      body.isStream = !/^[[{<]/.test(opening);
      body.pieces.unshift(piece);
      body.bytes = 0;
      return body;
    }
    body.isStream = true;
    return body;
  }

  /** The limit on a stream is for each of its events. */
  markEndOfEvent(): void {
    this.bytes = 0;
  }

  [Symbol.asyncIterator](): AsyncIterator<Buffer> {
    return {
      next: async () => {
        const value = await this.read();
        return value ? { value } : { value, done: true };
      },
    };
  }

  async text(): Promise<string> {
    const pieces = [];
    for await (const piece of this) pieces.push(piece);
    return new TextDecoder().decode(Buffer.concat(pieces));
  }

  private receive(piece: Buffer): void {
    this.pieces.push(piece);
    this.wake?.();
  }

  private end(error?: unknown): void {
    this.ending ??= { error };
    this.wake?.();
  }

  private async read(): Promise<Buffer | undefined> {
    if (this.pieces.length === 0 && !this.ending) {
      await new Promise<void>((resolve) => (this.wake = resolve));
    }
    const piece = this.pieces.shift();
    if (!piece && this.ending?.error) throw this.ending.error;
    this.bytes += piece?.length ?? 0;
    const most = this.isStream ? MOST_MEGABYTES.event : MOST_MEGABYTES.body;
    if (this.bytes <= most * 2 ** 20) return piece;
    this.incoming.destroy();
    throw new Complaint({ code: "oversize", message: `The limit is ${most} MB at a time.` });
  }
}
