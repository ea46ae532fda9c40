import { expect, test } from "vitest";
import { scoreOf, stateOf } from "../../server/protocol/queries.js";
import { findThought, runSource } from "../support/engine.js";

// The judge loves "a"s, but the goal lies below "c".
const SEARCH = `
  prompt grow(word) -> [text] "\${word}"
  topology main() {
    "-" | search("beam", depth: 3, width: 2, goal: it == "-ccc") {
      | branch(grow(it)) | score(if ends_with(it, "cc") then 9 else len(split(it, "a")))
    }
  }`;

const wordOf = (text) => text.split("\n")[0];
const grow = (text) => ["a", "b", "c"].map((letter) => wordOf(text) + letter);

/** Runs a program, then forks it with the changes made from the thoughts that it gave. */
async function fork(source, reply, changesTo) {
  const setup = { cache: new Map(), reply };
  const original = await runSource(source, setup);
  const steering = changesTo((value) => findThought(original.graph, value).id, original.graph);
  const forked = await runSource(source, { ...setup, steering });
  const asked = forked.batches.map(({ request }) => wordOf(request.messages[0].content));
  return { original, ...forked, asked };
}

test("a revived thought goes on, and only its descendants are paid for", async () => {
  const { original, status, values, asked } = await fork(SEARCH, grow, (idOf) => [
    { kind: "revive", thought: idOf("-c") },
  ]);
  expect(original.status).toBe("unsolved");
  expect([status, values, asked]).toEqual(["done", ["-ccc"], ["-c", "-cc"]]);
});

test("a person's score stands over the judge's", async () => {
  const { status, graph } = await fork(SEARCH, grow, (idOf) => [
    { kind: "score", thought: idOf("-c"), score: 50 },
  ]);
  expect(status).toBe("done");
  expect(scoreOf(findThought(graph, "-c"))).toBe(50);
});

test("an edit stands in for the thought, which stays in the graph", async () => {
  const { status, graph } = await fork(SEARCH, grow, (idOf) => [
    { kind: "edit", thought: idOf("-b"), value: "-cc" },
  ]);
  expect(status).toBe("done");
  expect(findThought(graph, "-cc").replaces).toBe(findThought(graph, "-b").id);
  expect(stateOf(graph, findThought(graph, "-b"))).toBe("dropped");
});

test("a dropped thought makes room for the next, until it is revived", async () => {
  const drop = (idOf) => ({ kind: "drop", thought: idOf("-b") });
  expect((await fork(SEARCH, grow, (idOf) => [drop(idOf)])).status).toBe("done");

  const undone = await fork(SEARCH, grow, (idOf) => [
    drop(idOf),
    { ...drop(idOf), kind: "revive" },
  ]);
  expect([undone.values, undone.asked]).toEqual([undone.original.values, []]);
});

const SAMPLES = `prompt p(x) -> int { retries: 0 } "\${x}" topology main() { 1 | generate(p(it), n: 3) }`;

function inTurn(...replies) {
  return () => replies.shift();
}

test("drawing a thought again leaves its siblings alone", async () => {
  const { values } = await fork(SAMPLES, inTurn(10, 20, 30, 40), (idOf) => [
    { kind: "redraw", thought: idOf(20) },
  ]);
  expect(values).toEqual([10, 40, 30]);
});

test.each([
  [{ kind: "redraw" }, 40],
  [{ kind: "edit", value: 7 }, 7],
])("a failed thought can be mended: %j", async (change, mended) => {
  const { values } = await fork(SAMPLES, inTurn(10, "hm", 30, 40), (_, graph) => [
    { ...change, thought: [...graph.thoughts.values()].find(({ error }) => error).id },
  ]);
  expect(values).toEqual([10, mended, 30]);
});

test.each([
  ["score(it) | keep(1)", [2]],
  ["score(it) | keep(1 + 0)", [3, 2]],
  ["where(it != 2)", [1, 2, 3, 1]],
  ["unique(it > 0)", [1, 2]],
  ["majority()", [2]],
  ["where(it != 2) | score(it) | keep(1)", [3]],
])("a thought is revived past the one stage that dropped it: %s", async (stages, expected) => {
  const source = `topology main() { [1, 2, 3, 1] | branch(it) | ${stages} }`;
  const { values } = await fork(source, undefined, (idOf) => [
    { kind: "revive", thought: idOf(2) },
  ]);
  expect(values).toEqual(expected);
});

test("a change to a thought that is never made is reported", async () => {
  const { warnings } = await fork(SAMPLES, inTurn(1, 2, 3), () => [
    { kind: "drop", thought: "gone" },
  ]);
  expect(warnings.map(({ code }) => code)).toEqual(["unused-change"]);
});
