// The checker's and the plan's share of a keystroke, on a 2,000-line file.
import { checkProgram } from "../../server/language/check.js";
import { planOf } from "../../server/language/plan.js";

const PART = (n) => `
# Part ${n}.
type Step${n} = { a: number, op: "+" | "-", b: number }

prompt propose${n}(left: [number]) -> [Step${n}] { temperature: 0.7 } """
  The numbers left are \${left}.
  Suggest ways to combine two of them.
"""

prompt judge${n}(step) -> number "How good is \${step}?"

topology part${n}(start) {
  let found = start
    | search("beam", width: 3, depth: 3, goal: it.a == 24) {
        | branch(propose${n}([1, 2, ${n}]), max: 4)
        | score(judge${n}(it) + it.b, n: 2)
      }
  return found | keep(1) | generate({ a: it.a, b: it.b, op: it.op })
}`;

function medianMs(work) {
  const times = Array.from({ length: 120 }, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
  return times.slice(60).sort((a, b) => a - b)[30];
}

export async function measure() {
  const parts = Array.from({ length: 106 }, (_, n) => n);
  const main = `topology main() {\n  1\n${parts.map((n) => `  | part${n}`).join("\n")}\n}`;
  const text = `${parts.map(PART).join("")}\n${main}`;
  const files = { resolve: (specifier) => specifier, read: () => text };
  const program = checkProgram("large.tot", files);
  if (program.diagnostics.length > 0) throw new Error(program.diagnostics[0].message);

  const lines = text.split("\n").length.toLocaleString("en-US");
  const checking = medianMs(() => checkProgram("large.tot", files).sites);
  const planning = medianMs(() => planOf(program));
  const row = (work, ms) => ({
    work,
    measured: `${ms.toFixed(1)} ms`,
    target: "under 15 ms",
    met: ms < 15,
  });
  return [
    row(`Checking ${lines} lines, once parsed (median of 60)`, checking),
    row(`Bounding their cost, ${parts.length} searches (median of 60)`, planning),
  ];
}
