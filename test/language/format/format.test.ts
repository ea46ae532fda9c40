import fc from "fast-check";
import { expect, test } from "vitest";
import { format } from "../../../server/language/format/format.js";
import { parse } from "../../../server/language/syntax/parse.js";
import { meaningOf, programs, rounds, SHIPPED } from "../../support/sources.js";

const TIDY = `# What it is for.

use tool { a as b } from "./a.ts" # beside

type Verdict = "sure" # the best
  | "likely"

prompt ask_twice(left: [number], hint = "") -> { a?: int } {
  # Why so cold.
  temperature: 0,
} """
      Two   spaces  
   and \${ left+1 }
"""

topology main() {
  let best = { left: 1 }
    # The search.
    | search("beam", depth: 3) {
        | branch(f(it), max: 8) # wide
        | score(-it.left)
      }

  let size =
    if best == 1 then "one"
    else if best not in [2, 3] then "some"
    else "many"
  return best | keep(1) # short
  # The end.
}

test "t" {
  expect result == [x for x in xs if x]
}
`;

test("a tidy file stays as it is, with either kind of line end", () => {
  expect(format(TIDY)).toEqual({ text: TIDY });
  const windows = TIDY.replaceAll("\n", "\r\n");
  expect(format(windows)).toEqual({ text: windows });
});

test.each([
  ["", ""],
  ["\n\nconst  a=[ 1,2, ]\n\n\n\nparam b:int=- 1", "const a = [1, 2]\n\nparam b: int = -1\n"],
  ["topology t(a,){a|f(n:1){s=>s|g}}", "topology t(a) {\n  a | f(n: 1) { s => s | g }\n}\n"],
  ["const a = b | f\n| g", "const a = b\n  | f\n  | g\n"],
  ["const a = {\nb:1,c:2}", "const a = {\n  b: 1,\n  c: 2,\n}\n"],
  ["const # why\n a = 1", "const a = 1\n# why\n"],
  [`prompt p() "${"x".repeat(95)}"`, `prompt p()\n  "${"x".repeat(95)}"\n`],
  [`const a = f(${"b".repeat(90)}, c)`, `const a = f(\n  ${"b".repeat(90)},\n  c,\n)\n`],
  [`const a = [${"10,".repeat(26)}]`, `const a = [\n  ${"10, ".repeat(23)}10,\n  10, 10,\n]\n`],
])("%j is laid out", (text, expected) => expect(format(text)).toEqual({ text: expected }));

test("a broken file is refused", () => {
  expect(format("const a = (1")).toEqual({
    problems: [expect.objectContaining({ code: "syntax" })],
  });
});

function expectFaithful(original) {
  const commentsOf = (text) =>
    parse(text).syntax.comments.map(({ start, end }) => text.slice(start, end).trimEnd());
  expect(parse(original).problems).toEqual([]);
  const { text } = format(original);
  expect(meaningOf(parse(text))).toEqual(meaningOf(parse(original)));
  expect(commentsOf(text).sort()).toEqual(commentsOf(original).sort());
  expect(format(text).text).toBe(text);
}

test("formatting keeps meaning and comments, and is idempotent", () => {
  fc.assert(fc.property(programs, expectFaithful), rounds(300));
}, 0);

test.each(SHIPPED)("the same holds for $path", ({ text }) => expectFaithful(text));
