// What the operators do to values. Each throws an Error in plain words where it cannot.
import { compareTexts, count, excerpt } from "../protocol/text.js";
import { equal, isRecord, type Json } from "../protocol/values.js";
import type { Arithmetic, Comparison } from "./ast.js";
import { limitList, limitText } from "./limits.js";

export function applyBinary(operator: Comparison | Arithmetic, left: Json, right: Json): Json {
  switch (operator) {
    case "==":
      return equal(left, right);
    case "!=":
      return !equal(left, right);
    case "<":
      return compare(left, right) < 0;
    case "<=":
      return compare(left, right) <= 0;
    case ">":
      return compare(left, right) > 0;
    case ">=":
      return compare(left, right) >= 0;
    case "in":
      return contains(right, left);
    case "not in":
      return !contains(right, left);
    case "+":
      return add(left, right);
    default:
      return calculate(operator, left, right);
  }
}

export function negate(value: Json): number {
  if (typeof value !== "number") throw new Error(`Cannot negate ${describe(value)}.`);
  return 0 - value;
}

/** A field that a record lacks reads as null. */
export function readField(value: Json, name: string): Json {
  if (!isRecord(value)) throw new Error(`Cannot read the field "${name}" of ${describe(value)}.`);
  return Object.hasOwn(value, name) ? (value[name] ?? null) : null;
}

export function readIndex(value: Json, index: Json): Json {
  if (isRecord(value) && typeof index === "string") return readField(value, index);
  const isSequence = Array.isArray(value) || typeof value === "string";
  if (!isSequence || typeof index !== "number" || !Number.isInteger(index)) {
    throw new Error(`Cannot look up ${describe(index)} in ${describe(value)}.`);
  }
  const items = typeof value === "string" ? [...value] : value;
  const item = items.at(index);
  if (item !== undefined) return item;
  const size = count(items.length, typeof value === "string" ? "character" : "item");
  throw new Error(`There is nothing at position ${index}: ${describe(value)} has ${size}.`);
}

/** Orders numbers by size, texts by character code, false before true, and lists item by item. */
export function compare(left: Json, right: Json): number {
  if (typeof left === "number" && typeof right === "number") return left - right;
  if (typeof left === "boolean" && typeof right === "boolean") return Number(left) - Number(right);
  if (typeof left === "string" && typeof right === "string") return compareTexts(left, right);
  if (Array.isArray(left) && Array.isArray(right)) return compareLists(left, right);
  throw new Error(`Cannot compare ${describe(left)} with ${describe(right)}.`);
}

function compareLists(left: Json[], right: Json[]): number {
  const shared = Math.min(left.length, right.length);
  for (let at = 0; at < shared; at++) {
    const order = compare(left[at] ?? null, right[at] ?? null);
    if (order !== 0) return order;
  }
  return left.length - right.length;
}

function contains(whole: Json, part: Json): boolean {
  if (Array.isArray(whole)) return whole.some((item) => equal(item, part));
  if (typeof part === "string" && typeof whole === "string") return whole.includes(part);
  if (typeof part === "string" && isRecord(whole)) return Object.hasOwn(whole, part);
  throw new Error(`Cannot look for ${describe(part)} in ${describe(whole)}.`);
}

function add(left: Json, right: Json): Json {
  if (typeof left === "number" && typeof right === "number") return finite(left + right);
  if (typeof left === "string" && typeof right === "string") {
    limitText(left.length + right.length);
    return left + right;
  }
  if (Array.isArray(left) && Array.isArray(right)) {
    limitList(left.length + right.length);
    return left.concat(right);
  }
  throw new Error(`Cannot add ${describe(left)} and ${describe(right)}.`);
}

function calculate(operator: Exclude<Arithmetic, "+">, left: Json, right: Json): number {
  if (typeof left !== "number" || typeof right !== "number") {
    const culprit = typeof left === "number" ? right : left;
    throw new Error(`"${operator}" needs numbers, but found ${describe(culprit)}.`);
  }
  if (operator === "-") return finite(left - right);
  if (operator === "*") return finite(left * right);
  if (right === 0) throw new Error(`Cannot divide ${left} by zero.`);
  if (operator === "/") return finite(left / right);
  const rest = left % right;
  return finite(rest !== 0 && rest < 0 !== right < 0 ? rest + right : rest);
}

/** JSON has no infinity and no negative zero, so neither has the language. */
export function finite(result: number): number {
  if (Number.isFinite(result)) return result + 0;
  throw new Error("The result is not a finite number.");
}

/** A value as an error names it: `the list [1,2]`. */
export function describe(value: Json): string {
  if (value === null || typeof value === "boolean") return String(value);
  const shown = excerpt(JSON.stringify(value), 40);
  if (typeof value === "number") return `the number ${shown}`;
  if (typeof value === "string") return `the text ${shown}`;
  return `the ${Array.isArray(value) ? "list" : "record"} ${shown}`;
}
