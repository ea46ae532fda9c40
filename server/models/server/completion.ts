// A completion, put together from the events of its stream.
import { isRecord, type Json, type JsonRecord } from "../../protocol/values.js";
import { MAX_REPLY_CHARACTERS, type Written } from "../answer.js";

export interface Choice {
  content: string;
  reasoning: string;
  refusal: string;
  /** Missing until the server says why it ended. */
  ending?: Written["ending"];
}

/** Reasons that mean the server gave up, and so end nothing. */
const FAILURES = ["error", "abort", "insufficient_system_resource"];

export class Completion {
  /** By the server's `index`. Those that it never mentioned are missing. */
  readonly choices = new Map<number, Choice>();
  /** The server's last word on it: some repeat it, growing, with every event. */
  usage?: JsonRecord;
  servedBy?: string;
  isOversize = false;

  constructor(
    private readonly asked: number,
    private readonly onText: (index: number, text: string) => void,
  ) {}

  /** Says whether the event brought any of a reply, which a keep-alive does not. */
  add(event: JsonRecord): boolean {
    if (typeof event.model === "string" && event.model !== "") this.servedBy = event.model;
    if (isRecord(event.usage)) this.addUsage(event.usage, event);
    const parts = Array.isArray(event.choices) ? event.choices.filter(isRecord) : [];
    return parts.map((part, position) => this.addPart(part, position)).includes(true);
  }

  /** llama-server, known by its `timings`, reports each choice by itself as that one ends. */
  private addUsage(usage: JsonRecord, event: JsonRecord): void {
    if (!("timings" in event) || !this.usage) {
      this.usage = usage;
      return;
    }
    const output = Number(this.usage.completion_tokens) + Number(usage.completion_tokens);
    this.usage = { ...this.usage, completion_tokens: output };
  }

  private addPart(part: JsonRecord, position: number): boolean {
    const index = typeof part.index === "number" ? part.index : position;
    if (!Number.isInteger(index) || index < 0 || index >= this.asked) return false;
    const choice = this.choices.get(index) ?? { content: "", reasoning: "", refusal: "" };
    this.choices.set(index, choice);
    if (choice.ending) return false;

    const isWhole = !isRecord(part.delta) && isRecord(part.message);
    const delta = [part.delta, part.message].find(isRecord) ?? {};
    const content = textOf(delta.content);
    const reasoning = textOf(delta.reasoning_content) || textOf(delta.reasoning);
    const refusal = textOf(delta.refusal);
    choice.content += content;
    choice.reasoning += reasoning;
    choice.refusal += refusal;
    choice.ending = endingOf(textOf(part.finish_reason) || (isWhole ? "stop" : ""));

    if (lengthOf(choice) > MAX_REPLY_CHARACTERS) {
      choice.ending = "oversize";
      choice.reasoning = "";
      this.isOversize = true;
    } else if (content !== "") {
      this.onText(index, content);
    }
    return content !== "" || reasoning !== "" || refusal !== "" || choice.ending !== undefined;
  }
}

export function lengthOf({ content, reasoning, refusal }: Choice): number {
  return content.length + reasoning.length + refusal.length;
}

function endingOf(reason: string): Choice["ending"] {
  if (reason === "" || FAILURES.includes(reason)) return undefined;
  if (/length|max_tokens/i.test(reason)) return "length";
  return /content_filter|refusal|safety/i.test(reason) ? "refused" : "stop";
}

/** Some servers send content as a list of parts. */
function textOf(value: Json | undefined): string {
  if (!Array.isArray(value)) return typeof value === "string" ? value : "";
  return value.map((part) => (isRecord(part) ? textOf(part.text) : "")).join("");
}
