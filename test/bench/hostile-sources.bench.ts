// Looks for quadratic work: sources that repeat one awkward piece are checked and formatted at two sizes.
import { checkProgram } from "../../server/language/check.js";
import { format } from "../../server/language/format/format.js";

const SMALL = 8_000;
const FACTOR = 8;
/** Linear work gives FACTOR, and quadratic its square. */
const MOST_GROWTH = 24;

/** What comes first, the piece that repeats (# standing for its number), and what comes last. */
const SHAPES = {
  "open holes": ['const a = """', "${ {", '"""'],
  "closed holes": ['const a = "', "${1}", '"'],
  "open strings": ["", 'const a# = "${"\n', ""],
  quotes: ["const a = ", '"', ""],
  "shorter fences": ['const a = """"', '""" ', ""],
  escapes: ['const a = "', "\\q", '"'],
  "curly quotes": ["const a = ", "“", ""],
  "spaces in a prompt": ['prompt p() """\n', " ", '\nx"""'],
  "lines in a prompt": ['prompt p() """', "\n ", 'x"""'],
  "spaces before a comment": ["const a = [1", " ", "# why\n]"],
  comments: ["const a = [\n", "1, # why\n", "]"],
  "comments above": ["", "# why\n", "const a = 1"],
  "comments in calls": ["", "const a# = len([ # why\n])\n", ""],
  closers: ["", "}", ""],
  "broken declarations": ["", "const a# = (\n", ""],
  "broken and unknown": ["", "const a# = (\nconst b# = c#\n", ""],
  "declarations on one line": ["", "const a# = {\n} ", ""],
  "records on one line": ["const a = [", "{ a: 1 }, ", "]"],
  "names in braces": ["const a = {", "a, ", "}"],
  "unknown names": ["", "const name# = other#\n", ""],
  "chained consts": ["const a = 1\n", "const a# = a\n", ""],
  lets: ["topology main() {\n", "let a# = len([])\n", "return 1 }"],
  fields: ["const a = {", "a#: 1, ", "}"],
  parameters: ["topology t(", "a#, ", ") { 1 }"],
  "union members": ["type T = 0", " | #", ""],
  "different items": ["const a = [", "{ a#: 1 }, ", "]"],
  imports: ["", 'use { a# } from "./b.tot"\n', ""],
};

function sourceOf([first, piece, last], size) {
  const pieces = Array.from({ length: size / piece.length }, (_, at) =>
    piece.replace(/#(?! why)/g, at),
  );
  return first + pieces.join("") + last;
}

/** The least CPU time of a few tries, in milliseconds. Each try's text is new to the caches. */
function costOf(source) {
  const tries = [1, 2, 3].map((attempt) => {
    const text = "\n".repeat(attempt) + source;
    const before = process.cpuUsage();
    checkProgram("a.got", {
      resolve: (path) => path,
      read: (path) => (path === "a.got" ? text : undefined),
    });
    format(text);
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000;
  });
  return Math.min(...tries);
}

export function growths() {
  return Object.entries(SHAPES).map(([name, shape]) => {
    const [small, large] = [SMALL, SMALL * FACTOR].map((size) => costOf(sourceOf(shape, size)));
    // Below a few milliseconds, a ratio is noise.
    return { name, large, growth: large / Math.max(small, 5) };
  });
}

export async function measure() {
  const all = growths();
  const [worst] = all.sort((a, b) => b.growth - a.growth);
  return [
    {
      work: `Checking and formatting ${all.length} kinds of awkward source, at ${FACTOR} x the size`,
      measured: `at worst ${worst.growth.toFixed(1)} x the time (${worst.name})`,
      target: `under ${MOST_GROWTH} x; quadratic would be ${FACTOR ** 2} x`,
      met: worst.growth < MOST_GROWTH,
    },
  ];
}
