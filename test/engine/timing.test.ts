import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { SCHEDULES } from "../../server/language/stages.js";
import { programOf, runSource } from "../support/engine.js";

const PROMPTS = `
  prompt next(x) -> int "next \${x}"
  prompt some(x) -> [int] "some \${x}"
  prompt rate(x) -> int "rate \${x % 4}"
  prompt pick(xs) -> int "pick \${xs}"`;

const STAGES = [
  "generate(next(it))",
  "generate(next([it, index]), n: 2)",
  "generate(next(it) + next(them))",
  "branch(some(it), max: 2)",
  "aggregate(next(them), n: 2, partial: true)",
  "refine(next(it), max: 2, until: rate(it) > 6)",
  "score(rate(it), n: 2) | keep(2)",
  'score(rate(it)) | keep(2, by: "chance")',
  "vote(pick(them) % 3, n: 3) | keep(2)",
  "majority(rate(it))",
  "where(rate(it) > 1)",
  "unique(it % 3)",
  "with(side)",
  "each { x => x | generate(next([it, side]), n: 2) | score(rate(it)) | keep(1) }",
  "each(after: if index > 1 then [0] else []) { x, earlier => next([x, earlier]) }",
  "reduce { | aggregate(next(them)) }",
  "repeat(max: 2, until: it == 3) { | generate(next(it)) }",
  ...SCHEDULES.map(
    (schedule) => `search("${schedule}", depth: 2, width: 2, steps: 3, goal: it == 7) {
      | generate(next(it), n: 2) | score(rate(it)) }`,
  ),
];

/** Depends on the sample alone. Some are unreadable, and some are cut off. */
function replyTo(text, seed) {
  if (seed % 11 === 0) return "I would rather not say.";
  if (seed % 23 === 0) return { finish: "length", text: "Let me think" };
  return text.startsWith("some") ? [seed % 9, seed % 7, seed % 5] : seed % 9;
}

/** All that a run gave, but for times and the order of arrival. */
function essenceOf({ graph, result, status, error, stats, warnings }) {
  const timeless = (value) =>
    JSON.stringify(value, (key, part) => (key === "at" ? undefined : part));
  const nodes = [...graph.thoughts.values()].map((node) => ({
    ...node,
    children: node.children.toSorted(),
  }));
  return {
    nodes: nodes.map(timeless).sort(),
    calls: [...graph.calls.keys()].sort(),
    warnings: warnings.map(timeless),
    outcome: { result, status, error, stats: { ...stats, ms: 0, requests: 0 } },
  };
}

test("any order of arrival gives the same graph", async () => {
  const pipelines = fc.array(fc.constantFrom(...STAGES), { minLength: 2, maxLength: 4 });
  const property = fc.asyncProperty(fc.scheduler(), pipelines, async (scheduler, stages) => {
    const program = programOf(`${PROMPTS}
      topology main() {
        let side = 0 | generate(next(it))
        return [1, 2, 3] | branch(it) | generate(next(it)) | ${stages.join(" | ")}
      }`);
    const inOrder = await runSource(program, { reply: (text, { seed }) => replyTo(text, seed) });
    const reply = (text, { seed }) => scheduler.schedule(Promise.resolve(replyTo(text, seed)));
    const shuffled = await scheduler.waitFor(runSource(program, { reply }));
    expect(essenceOf(shuffled)).toEqual(essenceOf(inOrder));
  });
  await fc.assert(property, { seed: 3, numRuns: 200 });
});

describe("nothing waits for what it does not need", () => {
  /** The reply to "next 0" comes only once `awaited` has been asked, so a needless wait hangs. */
  async function run(body, awaited) {
    let release;
    const held = new Promise((resolve) => (release = resolve));
    const reply = async (text) => {
      const asked = text.split("\n")[0];
      if (asked === awaited) release();
      if (asked === "next 0") await held;
      return Number(asked.match(/\d+/)[0]) + 10;
    };
    return runSource(`${PROMPTS} topology main() { ${body} }`, { reply });
  }

  const FOUR = "range(4) | branch(it)";

  test.each([
    ["a thought for its siblings", `${FOUR} | generate(next(it)) | generate(next(it))`, "next 13"],
    ["a let for the one before", "let a = next(0) let b = next(1) return a + b", "next 1"],
    ["an item for the one before", "[next(x) for x in range(2)]", "next 1"],
    ["with for its input", "next(0) | with(next(1))", "next 1"],
    [
      "a reduce group for another",
      `${FOUR} | each { | generate(next(it), n: 2) | score(it) | keep(1) } | reduce { | aggregate(next(them)) }`,
      "next [12,13]",
    ],
    [
      "a task for one that it does not list",
      `${FOUR} | each(after: if it == 3 then [2] else []) { x, earlier => next(x + sum(earlier)) }`,
      "next 15",
    ],
  ])("%s", async (_, body, awaited) => {
    expect((await run(body, awaited)).status).toBe("done");
  });
});

test("the design's sorting graph makes 16 requests in 5 rounds for 128 numbers", async () => {
  const source = `input numbers: [number]
    prompt order(part) -> [number] "Sort \${part}"
    topology main() {
      let best = numbers
        | branch(chunks(it, 16))
        | each { part => part | generate(order(it), n: 5) | score(0) | keep(1) }
        | reduce { pair => pair | aggregate(order(flatten(them)), n: 10) | score(0) | keep(1) }
      return best | with(best | generate(order(it), n: 10)) | score(0) | keep(1)
    }`;
  const numbers = Array.from({ length: 128 }, (_, at) => (at * 7) % 10);
  const reply = (text) => JSON.parse(text.match(/\[.*?\]/)[0]).sort();
  const { stats, values } = await runSource(source, { inputs: { numbers }, reply });
  expect(stats).toMatchObject({ requests: 16, rounds: 5, calls: 120 });
  expect(values).toEqual([numbers.toSorted()]);
});

test("a stage too wide to start at once loses no thought and splits no request", async () => {
  const source = `${PROMPTS} budget { calls: 10000 }
    topology main() {
      range(1500) | branch(it) | each { | generate(next(it), n: 3) | majority() } | generate(index)
    }`;
  const { values, stats } = await runSource(source, { reply: (text) => text.match(/\d+/)[0] });
  expect(values).toEqual([...Array(1500).keys()]);
  expect(stats).toMatchObject({ calls: 4500, requests: 1500, rounds: 1 });
});

test("a pause for breath among a request's samples doesn't split it", async () => {
  let now = 0;
  const slowClock = vi.spyOn(performance, "now").mockImplementation(() => (now += 2));
  onTestFinished(() => slowClock.mockRestore());
  const source = `${PROMPTS} topology via(x) { next(x) }
    topology main() { 1 | generate(via(it), n: 40) }`;
  const { stats } = await runSource(source, { reply: () => "2" });
  expect(stats).toMatchObject({ calls: 40, requests: 1 });
});
