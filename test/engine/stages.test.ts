import { describe, expect, test } from "vitest";
import { explainDrop } from "../../server/protocol/explain.js";
import { findThought, runSource } from "../support/engine.js";

const run = (body, setup, declarations = "") =>
  runSource(`${declarations}\ntopology main() { ${body} }`, setup);

const valuesOf = async (body) => (await run(body)).values;

describe("pipelines that need no model", () => {
  test.each([
    ["1 | generate(it + 1, n: 2)", [2, 2]],
    ["[1, 2, 3] | branch(it) | generate(it * 10 + index)", [10, 21, 32]],
    ["[1, 2, 3] | branch(it, max: 2)", [1, 2]],
    ["[1, 2, 3] | branch(it) | aggregate(sum(them))", [6]],
    ["[1, 2, 3] | branch(it) | generate(it / sum(them) * 6)", [1, 2, 3]],
    ["[] | branch(it) | aggregate(sum(them))", []],
    ["[3, 1, 2] | branch(it) | score(it) | keep(2)", [3, 2]],
    ['[3, 1, 2] | branch(it) | score(it) | keep(2, by: "lowest")', [1, 2]],
    ["[3, 1, 2] | branch(it) | score(0) | keep(2)", [3, 1]],
    ["[3, 1, 2] | branch(it) | score(it) | where(score > 1)", [3, 2]],
    ["[1, 2, 1, 3] | branch(it) | unique()", [1, 2, 3]],
    ["[1, 2, 3, 4] | branch(it) | unique(it % 2)", [1, 2]],
    ["[1, 2, 2, 1, 3] | branch(it) | majority()", [1]],
    ["[5, 6, 7] | branch(it) | vote(2, n: 3) | keep(1)", [6]],
    ["1 | with(2 | generate(it * 2))", [1, 4]],
    ["1 | generate(it + 1) | generate(path)", [[1, 2]]],
    ["[1, 2] | branch(it) | each { x => x | generate(it + x, n: 2) }", [2, 2, 4, 4]],
    ["[1, 2] | branch(it) | each { x => x * 3 }", [3, 6]],
    ["1 | refine(it * 2, max: 10, until: it > 5)", [8]],
    ["9 | refine(it * 2, max: 10, until: it > 5)", [9]],
    ["1 | refine(it * 2, max: 2)", [4]],
    ["1 | repeat(max: 3) { | generate(it + 1) }", [4]],
    ["1 | repeat(max: 9, until: it == 3) { | generate(it + 1) }", [3]],
    ["[x * x for x in range(5) if x % 2 == 0]", [[0, 4, 16]]],
    ['"${[1, { a: "b" }]} ${"c"}"', ['[1,{"a":"b"}] c']],
    ["try(1 / 0).ok", [false]],
    ["[3, 1] | sort() | branch(it)", [1, 3]],
  ])("%s", async (body, expected) => {
    expect(await valuesOf(body)).toEqual(expected);
  });

  test.each([
    [2, "(((ab)(cd))((ef)g))"],
    [3, "((abc)(def)g)"],
  ])("reduce takes %i neighbours, level by level", async (size, expected) => {
    const letters = `split("a b c d e f g", " ") | branch(it)`;
    const block = `{ group => group | aggregate("(" + join(them, "") + ")") }`;
    expect(await valuesOf(`${letters} | reduce(size: ${size}) ${block}`)).toEqual([expected]);
  });

  test("majority scores its winner with its share", async () => {
    expect((await run("[1, 2, 2, 3] | branch(it) | majority()")).scores).toEqual([0.5]);
  });

  test("keeping by chance follows the scores and the seed", async () => {
    const body = `[1, 9] | branch(it) | score(it) | keep(1, by: "chance")`;
    const runs = await Promise.all(Array.from({ length: 200 }, (_, seed) => run(body, { seed })));
    const nines = runs.filter(({ values }) => values[0] === 9).length;
    expect(nines).toBeGreaterThan(165);
    expect(nines).toBeLessThan(195);
    expect((await run(body, { seed: 7 })).values).toEqual(runs[7].values);
  });
});

describe("names", () => {
  test.each([
    ["let x = 1 | generate(it + 1) return [x]", [2]],
    ["let x = 1 | generate(it + 1, n: 1) return [x]", [[2]]],
    ["let x = [1, 2] | branch(it) | score(it) | keep(1) return [x]", [2]],
    ["let k = 1 let x = [1, 2] | branch(it) | score(it) | keep(k) return [x]", [[2]]],
    ["let x = if true then 1 | generate(2) else 1 | generate(3, n: 2) return [x]", [[2]]],
    ["let x = [1, 2] | branch(it) | reduce { | aggregate(sum(them)) } return [x]", [3]],
  ])("read as one value or as a list by syntax alone: %s", async (body, expected) => {
    expect(await valuesOf(body)).toEqual([expected]);
  });

  test("reading one adds a reads edge", async () => {
    const { graph } = await run(`let plan = 1 | generate("plan") return 2 | generate([plan, it])`);
    expect(findThought(graph, ["plan", 2]).reads).toEqual([findThought(graph, "plan").id]);
  });

  test("reading an empty one fails the reader", async () => {
    const { status, error } = await run("let x = 1 | where(false) return 2 | generate(it + x)");
    expect(status).toBe("unsolved");
    expect(error).toContain('"x" holds no thought');
  });

  test("pipelines from one value share its root", async () => {
    const { stats } = await run(`let a = "q" | generate(1) return "q" | generate(2) | with(a)`);
    expect(stats.thoughts).toBe(3);
  });
});

describe("topologies", () => {
  test("take prompts, blocks and other topologies as arguments", async () => {
    const declarations = `
      prompt shout(x) "\${x}!"
      topology twice(x, step) { x | generate(step(it, "ignored")) | generate(step(it)) }
      topology wrap(x) { x | generate("<\${it}>") }`;
    const body = `"a" | twice(shout) | twice({ s => s + "?" }) | twice(wrap)`;
    const { values } = await run(body, { reply: (text) => text }, declarations);
    expect(values).toEqual(["<<a!!??>>"]);
  });

  test("may be recursive", async () => {
    const declarations = `topology down(x, n) { if n == 0 then x else x | generate(it + 1) | down(n - 1) }`;
    expect((await run("0 | down(300)", {}, declarations)).values).toEqual([300]);
  });

  test("that never stop calling themselves end with an error", async () => {
    const { status, error } = await run("loop(1)", {}, "topology loop(x) { loop(x) }");
    expect(status).toBe("failed");
    expect(error).toContain("calls deep");
  });
});

test("a const may stand at the end of a long line of others", async () => {
  const line = Array.from({ length: 2000 }, (_, at) => `const c${at + 1} = c${at} + 1`);
  expect((await run("c2000", {}, `const c0 = 0\n${line.join("\n")}`)).values).toEqual([2000]);
});

describe("each(after:)", () => {
  const plan = (tasks) =>
    run(`${JSON.stringify(tasks)} | branch(it)
      | each(id: it.id, after: it.after) { task, earlier => task | generate(it.id + join(earlier, "")) }`);

  test("hands each task the results that it waited for", async () => {
    const { values } = await plan([
      { id: "c", after: ["a", "b"] },
      { id: "a", after: [] },
      { id: "b", after: ["a"] },
    ]);
    expect(values).toEqual(["caba", "a", "ba"]);
  });

  test("fails a cycle and an unknown id visibly, and does the rest", async () => {
    const { values, graph } = await plan([
      { id: "a", after: ["b"] },
      { id: "b", after: ["a"] },
      { id: "c", after: ["z"] },
      { id: "d", after: [] },
    ]);
    expect(values).toEqual(["d"]);
    expect([...graph.thoughts.values()].flatMap(({ error }) => error ?? []).sort()).toEqual([
      'A cycle in "after" holds up the ids "a", "b".',
      'A cycle in "after" holds up the ids "a", "b".',
      'It waits for the id "z", which no thought has.',
    ]);
  });
});

test("aggregate(parents:) links only the thoughts that were used", async () => {
  const { graph } = await run(`["a", "b", "c"] | branch(it) | aggregate([0, 2], parents: it)`);
  const parents = findThought(graph, [0, 2]).parents.map((id) => graph.thoughts.get(id).value);
  expect(parents).toEqual(["a", "c"]);
});

test("a dropped thought says where and why", async () => {
  const { graph } = await run("[3, 1, 2] | branch(it) | score(it) | keep(2)");
  expect(explainDrop(graph, findThought(graph, 1).drops[0])).toBe(
    "dropped at line 2: ranked 3rd of 3, 2 kept; cut-off 2, its score 1",
  );
});
