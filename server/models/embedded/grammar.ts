import type { GbnfJsonSchema } from "node-llama-cpp";
import { isRecord, type Json } from "../../protocol/values.js";

const ANY: Json = {
  oneOf: [
    { type: ["string", "number", "boolean", "null"] },
    { type: "array" },
    { type: "object", additionalProperties: true },
  ],
};

/** A JSON Schema in node-llama-cpp's dialect, which has `oneOf` only, and no optional fields. */
export function toGrammarSchema(schema: Json): GbnfJsonSchema {
  return translate(schema) as GbnfJsonSchema;
}

function translate(schema: Json | undefined): Json {
  if (!isRecord(schema)) return ANY;
  const { type, anyOf, items, properties, required, additionalProperties } = schema;
  if (Array.isArray(anyOf)) return { oneOf: anyOf.map(translate) };
  if (type === "array") return { type, items: translate(items) };
  if (type !== "object") return type === undefined && !("enum" in schema) ? ANY : schema;
  if (!isRecord(properties)) return { type, additionalProperties: translate(additionalProperties) };

  // The language reads null in an optional field as its absence.
  const fields = Object.entries(properties).map(([name, field]): [string, Json] => {
    const isRequired = Array.isArray(required) && required.includes(name);
    return [name, isRequired ? translate(field) : { oneOf: [translate(field), { type: "null" }] }];
  });
  return { type, properties: Object.fromEntries(fields) };
}
