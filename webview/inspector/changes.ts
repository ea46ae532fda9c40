import { diffWordsWithSpace, type Change } from "diff";
import { withControlPictures } from "../../server/protocol/readable.js";
import { isRecord, type Json } from "../../server/protocol/values.js";
import { h } from "../dom.js";

/** Texts further apart than this many words are shown as one replacing the other. */
const MOST_EDITS = 1500;

function textOf(value: Json): string {
  if (typeof value === "string") return value;
  if (isRecord(value)) {
    const fields = Object.entries(value);
    return fields.map(([key, field]) => `${key}: ${textOf(field)}`).join("\n");
  }
  if (!Array.isArray(value)) return String(value);
  const items = value.map((item) => JSON.stringify(item));
  return `[${items.join(value.every((item) => typeof item === "number") ? ", " : ",\n")}]`;
}

export function changesBetween(before: Json, after: Json): Omit<Change, "count">[] {
  const [from, to] = [textOf(before), textOf(after)];
  return (
    diffWordsWithSpace(from, to, { maxEditLength: MOST_EDITS }) ?? [
      { value: from, removed: true, added: false },
      { value: to, removed: false, added: true },
    ]
  );
}

/** The share of the longer value that both have. */
export function likeness(changes: Omit<Change, "count">[]): number {
  const lengthOf = (some: typeof changes) =>
    some.reduce((sum, { value }) => sum + value.replace(/[\s,]/g, "").length, 0);
  const before = lengthOf(changes.filter(({ added }) => !added));
  const after = lengthOf(changes.filter(({ removed }) => !removed));
  const shared = lengthOf(changes.filter(({ added, removed }) => !added && !removed));
  return shared / Math.max(1, before, after);
}

export function changesView(changes: Omit<Change, "count">[]): HTMLElement {
  const view = h("div", { class: "text diff" });
  for (const { value, added, removed } of changes) {
    const text = withControlPictures(value);
    view.append(added ? h("ins", {}, text) : removed ? h("del", {}, text) : text);
  }
  return view;
}
