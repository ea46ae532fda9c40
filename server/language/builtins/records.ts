import { isRecord, showValue, type Json } from "../../protocol/values.js";
import { describe } from "../operators.js";
import { ANY, listOf, mapOf, oneOf, recordOf, TEXT, type Type } from "../types.js";
import { anything, list, pure, record, type Builtin } from "./row.js";

export const RECORD_BUILTINS: Record<string, Builtin> = {
  keys: pure({
    doc: "The names of a record's fields.",
    parameters: [record("record")],
    gives: listOf(TEXT),
    run: (fields) => Object.keys(fields),
  }),
  values: pure({
    doc: "The values of a record's fields.",
    parameters: [record("record")],
    gives: (fields) => listOf(valueOf(fields)),
    run: (fields) => Object.values(fields),
  }),
  entries: pure({
    doc: "A record's fields, each as `{ key, value }`.",
    parameters: [record("record")],
    gives: (fields) => listOf(recordOf({ key: TEXT, value: valueOf(fields) })),
    run: (fields) => Object.entries(fields).map(([key, value]) => ({ key, value })),
  }),
  from_entries: pure({
    doc: "The record whose fields are these, each as `{ key, value }` or `[key, value]`.",
    parameters: [list("entries")],
    gives: mapOf(ANY),
    run: (entries) => Object.fromEntries(entries.map(asPair)),
  }),
  update: pure({
    doc: "A record with the fields of `changes` added or replaced.",
    parameters: [record("record"), record("changes")],
    gives: updatedType,
    run: (fields, changes) => ({ ...fields, ...changes }),
  }),
  type_of: pure({
    doc: 'What a value is: "text", "number", "bool", "list", "record" or "null".',
    parameters: [anything("value")],
    gives: oneOf("text", "number", "bool", "list", "record", "null"),
    run(value) {
      if (value === null) return "null";
      if (typeof value === "object") return Array.isArray(value) ? "list" : "record";
      if (typeof value === "number") return "number";
      return typeof value === "string" ? "text" : "bool";
    },
  }),
};

function valueOf(type: Type): Type {
  return type.kind === "map" ? type.value : ANY;
}

function updatedType(original: Type, changes: Type): Type {
  if (original.kind !== "record" || changes.kind !== "record") return mapOf(ANY);
  const fields = [...original.fields, ...changes.fields];
  return { kind: "record", fields: [...new Map(fields.map((one) => [one.name, one])).values()] };
}

function asPair(entry: Json): [string, Json] {
  const [key, value] = isRecord(entry) ? [entry.key, entry.value] : [entry].flat();
  if (key !== undefined && value !== undefined) return [showValue(key), value];
  throw new Error(`Expected { key, value } or [key, value], but found ${describe(entry)}.`);
}
