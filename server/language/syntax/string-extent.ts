// Finds where a string ends, and the `${…}` holes in it. No regular expression can: they nest.
import type { Span } from "../ast.js";
import { LIMITS, nestedTooDeeply } from "./problems.js";
import { DECLARATION_HEAD } from "./tokens.js";

export interface StringExtent extends Span {
  /** How many quotes open it: one, or three and more. */
  quotes: number;
  isClosed: boolean;
  holes: Hole[];
}

/** From `${` to after `}`. */
export interface Hole extends Span {
  isClosed: boolean;
}

const QUOTES = /"*/y;
const IN_LINE = /["\r\n]|\\[^\r\n]|\$\{/g;
const IN_FENCE = /"{3,}|\\\$\{|\$\{/g;
const IN_FENCE_OR_DECLARATION = new RegExp(`${IN_FENCE.source}|${DECLARATION_HEAD}`, "gm");
const IN_HOLE = /["{}]|#.*/g;
const DOTTED_NAME = /[\w.]*/y;

/** Each failed search for a `}` may read the whole file, so only this many are made. */
const MOST_FAILED_HOLES = 20;

export class StringScanner {
  private failedHoles = 0;

  /** @param stopsAtDeclarations Takes a line that looks like one for a sign of lost quotes. */
  constructor(private readonly stopsAtDeclarations: boolean) {}

  scan(text: string, start: number, depth = 0): StringExtent {
    if (depth > LIMITS.nesting) throw nestedTooDeeply(start);
    const run = find(QUOTES, text, start)?.[0].length ?? 1;
    const quotes = run < 3 ? 1 : run;
    const inFence = this.stopsAtDeclarations ? IN_FENCE_OR_DECLARATION : IN_FENCE;
    const holes: Hole[] = [];
    const endingAt = (end: number, isClosed: boolean) => ({ start, end, quotes, isClosed, holes });

    for (let at = start + quotes; ;) {
      const found = find(quotes === 1 ? IN_LINE : inFence, text, at);
      if (!found) return endingAt(text.length, false);
      const [mark] = found;
      at = found.index + mark.length;
      if (mark === "${") {
        const end = this.endOfHole(text, at, depth);
        // Only the outermost string recovers; if every one did, the work could double per level.
        if (end === undefined && depth > 0) return endingAt(at, false);
        if (end === undefined) this.failedHoles++;
        at = end ?? at + (find(DOTTED_NAME, text, at)?.[0].length ?? 0);
        holes.push({ start: found.index, end: at, isClosed: end !== undefined });
      } else if (mark.startsWith('"')) {
        if (mark.length >= quotes) return endingAt(at, true);
      } else if (!mark.startsWith("\\")) {
        return endingAt(found.index, false);
      }
    }
  }

  private endOfHole(text: string, from: number, depth: number): number | undefined {
    if (this.failedHoles >= MOST_FAILED_HOLES) return undefined;
    let open = 1;
    let at = from;
    while (open > 0) {
      const found = find(IN_HOLE, text, at);
      if (!found) return undefined;
      at = found.index + found[0].length;
      if (found[0] === "{") open++;
      if (found[0] === "}") open--;
      if (found[0] === '"') {
        const inner = this.scan(text, found.index, depth + 1);
        if (!inner.isClosed) return undefined;
        at = inner.end;
      }
    }
    return at;
  }
}

function find(pattern: RegExp, text: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(text);
}
