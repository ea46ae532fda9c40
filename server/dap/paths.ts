// Parts of values, as `it.left[0]` names them.
import { isRecord, type Json } from "../protocol/values.js";
import type { Path } from "./messages.js";

const NAME = /^[A-Za-z_]\w*$/;

export function showPath([name, ...steps]: Path): string {
  const shown = steps.map((step) =>
    typeof step === "string" && NAME.test(step) ? `.${step}` : `[${JSON.stringify(step)}]`,
  );
  return `${name}${shown.join("")}`;
}

export function parsePath(text: string): Path {
  const path: Path = [];
  const steps = /(?:^|\.)(\w+)|\[(\d+|"(?:[^"\\]|\\.)*")\]/gy;
  let length = 0;
  for (const [whole, name, key] of text.matchAll(steps)) {
    path.push(name ?? JSON.parse(key ?? ""));
    length += whole.length;
  }
  if (length < text.length) {
    throw new Error(`${text} can't be set. Name it, score or a part of it.`);
  }
  return path;
}

/** A copy of `whole` with one part replaced. */
export function withPart(whole: Json, [step, ...rest]: Path, part: Json): Json {
  if (step === undefined) return part;
  if (Array.isArray(whole) && typeof step === "number" && step < whole.length) {
    return whole.with(step, withPart(whole[step] ?? null, rest, part));
  }
  if (isRecord(whole) && typeof step === "string") {
    return { ...whole, [step]: withPart(whole[step] ?? null, rest, part) };
  }
  throw new Error(`The value has no part ${JSON.stringify(step)}.`);
}
