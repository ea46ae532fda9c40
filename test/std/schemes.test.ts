// What the examples' own tests cannot show: chance, and replies that fail.
import { describe, expect, test } from "vitest";
import { programOf, runSource } from "../support/engine.js";

const CUT_OFF = { finish: "length", text: "It was" };

/** `say(…)` is a prompt that sends its arguments as a list, and may be answered with any JSON. */
function using(module, scheme, pipeline) {
  return programOf(`
    use { ${scheme} } from "std/${module}"
    prompt say(a, b = null) -> any { retries: 0, format: "none" } "\${[a, b]}"
    topology relay(a, b) { say(a, b) }
    topology main() { ${pipeline} }
  `);
}

function run(program, answer, options) {
  function reply(text) {
    const value = answer(...JSON.parse(text));
    return value === CUT_OFF ? value : JSON.stringify(value);
  }
  return runSource(program, { reply, ...options });
}

test("the stochastic beam draws in proportion to confidence, sharpened by temperature", async () => {
  const program = using(
    "trees",
    "stochastic_beam",
    `0 | stochastic_beam({ _ => say("next") }, { n => n / 2 }, { _ => false },
      temperature: 0.5, breadth: 2, depth: 1, width: 1)`,
  );
  let weakWins = 0;
  for (let seed = 0; seed < 200; seed++) {
    const { values } = await runSource(program, { seed, reply: (_, at) => at.position + 1 });
    weakWins += Number(values[0] === 1);
  }
  // The weights are 0.25 and 1, so one draw in five; unsharpened it would be one in three.
  expect(weakWins).toBeGreaterThan(25);
  expect(weakWins).toBeLessThan(55);
});

test("a topology passed as an argument gets lists as lists, with no types written", async () => {
  const program = using(
    "chains",
    "least_to_most",
    `"c" | least_to_most({ _ => ["a", "b"] }, relay)`,
  );
  const { values } = await run(program, (_, earlier) => earlier.length);
  expect(values).toEqual([2]);
});

describe("a failed reply", () => {
  test("costs batch_vote one ballot", async () => {
    const program = using("chains", "batch_vote", "[1, 2, 3] | batch_vote(say)");
    const { values } = await run(program, (items) => (items[0] === 2 ? CUT_OFF : items));
    expect(values).toEqual([1, 2, 3]);
  });

  test("never makes the question its own inference", async () => {
    const program = using(
      "chains",
      "selection_inference",
      `"q" | selection_inference([], say, say)`,
    );
    expect(await run(program, () => CUT_OFF)).toMatchObject({ status: "unsolved", values: [] });
  });

  test("leaves react with no answer", async () => {
    const program = using("chains", "react", `"q" | react(say, say, steps: 2)`);
    expect(await run(program, () => CUT_OFF)).toMatchObject({ status: "unsolved", values: [null] });
  });

  test("costs socratic one hint", async () => {
    const program = using("graphs", "socratic", `"q" | socratic(say, { _ => ["a", "b"] }, 1)`);
    const { values } = await run(program, (question, hints) =>
      question === "a" ? CUT_OFF : { answer: hints.map((hint) => hint.question), sure: false },
    );
    expect(values[0].answer).toEqual(["b"]);
  });

  test("costs cumulative_reasoning one step, as does a ground that is not there", async () => {
    const program = using(
      "graphs",
      "cumulative_reasoning",
      `"q" | cumulative_reasoning(["a"], say, { _ => true }, { _, claims => claims })`,
    );
    const script = [
      CUT_OFF,
      { claim: "x", from: [7], settles: true },
      { claim: "y", from: [0], settles: true },
      { claim: "b", from: [1], settles: true },
    ];
    const ended = await run(program, () => script.shift());
    expect(ended).toMatchObject({ status: "done", values: [["a", "b"]] });
  });

  test("costs backward_search one way", async () => {
    const program = using(
      "graphs",
      "backward_search",
      `"c" | backward_search(["a"], say, { _ => true })`,
    );
    const ways = { c: [["b"]], b: [["x"], ["a"]], x: CUT_OFF };
    const { values } = await run(program, (claim) => ways[claim]);
    expect(values).toEqual([
      { claim: "c", because: [{ claim: "b", because: [{ claim: "a", because: [] }] }] },
    ]);
  });

  test("never lets skeleton_of_thought pass a part off as the whole", async () => {
    const program = using(
      "trees",
      "skeleton_of_thought",
      `"q" | skeleton_of_thought({ _ => [1, 2] }, say)`,
    );
    const ended = await run(program, (_, point) => (point === 2 ? CUT_OFF : "text"));
    expect(ended).toMatchObject({ status: "unsolved", values: [] });
  });
});
