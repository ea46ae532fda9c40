import type { JsonRecord } from "./values.js";

export type ContentPart = { type: "text"; text: string } | { type: "image"; url: string };

export interface Message {
  role: "system" | "user" | "assistant";
  /** A list only where the message holds an image. */
  content: string | ContentPart[];
}

/** A prompt, rendered: exactly what a model is asked. */
export interface ModelRequest {
  model: string;
  messages: Message[];
  maxTokens: number;
  temperature?: number;
  stop?: string[];
  /** A JSON Schema that the reply is held to, where the model can be. */
  schema?: JsonRecord;
}

export interface Usage {
  input: number;
  /** Thinking included. */
  output: number;
  /** The part of `input` that the server had cached. */
  cachedInput?: number;
  /** Set where the server reported none. */
  estimated?: true;
}

/** One sample. Any reply was paid for and is kept, but only one that ends in `stop` is used. */
export interface Reply {
  /** The answer, without thinking. */
  text: string;
  thinking?: string;
  finish: "stop" | "length" | "refused" | "empty";
  /** Why it did not end in `stop`, and what to do about it. */
  problem?: string;
  /** This sample's share of its request. */
  usage: Usage;
  /** Null where the model's price is unknown. */
  usd: number | null;
  /** From sending to the last token; time in a queue is left out. */
  ms: number;
  /** The model that the server says answered. */
  servedBy?: string;
  /** Set where no model wrote it: a dry run or a test's stub. */
  invented?: true;
}

export function textOfMessage({ content }: Message): string {
  if (typeof content === "string") return content;
  return content.map((part) => (part.type === "text" ? part.text : "[image]")).join("");
}
