/** Every value in the language, and so in every thought, is JSON. */
export type Json = null | boolean | number | string | Json[] | JsonRecord;

export interface JsonRecord {
  [key: string]: Json;
}

/** An image travels as a `data:` URL, so that a run never fetches one. */
export type ImageValue = { $image: string };

export function isRecord(value: unknown): value is JsonRecord {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isImage(value: unknown): value is ImageValue {
  return (
    isRecord(value) && typeof value.$image === "string" && value.$image.startsWith("data:image/")
  );
}

/** A value as a string interpolates it: text as it is, all else as compact JSON. */
export function showValue(value: Json): string {
  if (typeof value === "string") return value;
  return isImage(value) ? "[image]" : JSON.stringify(value);
}

/** JSON with sorted keys: two values are equal exactly when this is. */
export function canonical(value: Json): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) {
    const isFlat = value.every((item) => typeof item !== "object");
    return isFlat ? JSON.stringify(value) : `[${value.map(canonical).join(",")}]`;
  }
  const fields = Object.keys(value)
    .sort()
    .map((key) => `${JSON.stringify(key)}:${canonical(value[key] ?? null)}`);
  return `{${fields.join(",")}}`;
}

export function equal(left: Json, right: Json): boolean {
  if (left === right) return true;
  if (typeof left !== "object" || typeof right !== "object") return false;
  if (Array.isArray(left) && Array.isArray(right)) {
    return left.length === right.length && left.every((item, at) => equal(item, right[at] ?? null));
  }
  return canonical(left) === canonical(right);
}
