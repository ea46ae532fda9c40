// Finds a value of a prompt's type in what the model wrote.
import { fits, type Type } from "../../language/types.js";
import type { Json } from "../../protocol/values.js";
import { describeType } from "./hint.js";

export type Reading = { value: Json } | { complaint: string };

export function readReply(text: string, type: Type): Reading {
  if (type.kind === "text") return { value: text.trim() };
  const answer = text.split("Answer:").at(-1)?.trim() ?? "";
  const value = parseJson(answer) ?? answer;
  return fits(value, type) ? { value } : { complaint: `Expected ${describeType(type)}.` };
}

function parseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
}
