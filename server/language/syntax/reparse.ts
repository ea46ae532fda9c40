// Parses an edited text by reading only the declarations that the edit touched.
import type { Declaration, Span } from "../ast.js";
import { parse, type Parsed } from "./parse.js";
import { LIMITS } from "./problems.js";
import { startsDeclaration } from "./tokens.js";

/** Gives exactly what `parse(text)` would. The earlier result is left as it is. */
export function reparse(text: string, earlier?: { text: string; result: Parsed }): Parsed {
  if (!earlier || earlier.result.hasOpenEnd || text.length > LIMITS.characters) return parse(text);
  const { syntax, problems } = earlier.result;
  const { start, end } = stretchToRead(earlier.text, text, syntax.declarations);
  const growth = text.length - earlier.text.length;
  const fresh = parse(text.slice(start, end + growth));
  if (fresh.hasOpenEnd) return parse(text);

  const spliced = <Part>(old: Part[], inserted: Part[], startOf: (part: Part) => number) => [
    ...old.filter((part) => startOf(part) < start),
    ...moved(inserted, start),
    ...moved(
      old.filter((part) => startOf(part) >= end),
      growth,
    ),
  ];
  const ownStart = (span: Span) => span.start;
  return {
    syntax: {
      ...syntax,
      declarations: spliced(syntax.declarations, fresh.syntax.declarations, ownStart),
      comments: spliced(syntax.comments, fresh.syntax.comments, ownStart),
      end: text.length,
    },
    problems: spliced(problems, fresh.problems, ({ span }) => span.start),
  };
}

/** The part of the old text that holds the edit, cut where no error can reach across. */
function stretchToRead(old: string, text: string, declarations: Declaration[]): Span {
  const shorter = Math.min(old.length, text.length);
  let head = 0;
  while (head < shorter && old.charCodeAt(head) === text.charCodeAt(head)) head++;
  const growth = text.length - old.length;
  let tail = old.length;
  const limit = Math.max(head, head - growth);
  while (tail > limit && old.charCodeAt(tail - 1) === text.charCodeAt(tail - 1 + growth)) tail--;

  const cuts = declarations.map(({ start }) => start).filter((at) => startsDeclaration(old, at));
  return {
    start: cuts.findLast((at) => at < head && startsDeclaration(text, at)) ?? 0,
    end: cuts.find((at) => at > tail) ?? old.length,
  };
}

/** A copy of part of a tree, further along in the text. */
function moved<Part>(part: Part, distance: number): Part {
  if (distance === 0 || typeof part !== "object" || part === null) return part;
  if (Array.isArray(part)) return part.map((item) => moved(item, distance)) as Part;
  const copy = { ...part } as Record<string, unknown>;
  for (const key in copy) {
    const value = copy[key];
    if (typeof value === "object") copy[key] = moved(value, distance);
    else if (typeof value === "number" && key !== "value") copy[key] = value + distance;
  }
  return copy as Part;
}
