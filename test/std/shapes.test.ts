// For N thoughts, each class of topology has the rounds and the volume that theory gives.
import { describe, expect, test } from "vitest";
import { runSource } from "../support/engine.js";

async function measure(pipeline) {
  const source = `prompt step(from) "\${from}"\ntopology main() { "start" ${pipeline} }`;
  let replies = 0;
  const { status, stats } = await runSource(source, { reply: () => `thought ${++replies}` });
  expect(status).toBe("done");
  // Volume counts the answer and the start, which no call made; the theory has no start.
  return { thoughts: stats.calls, rounds: stats.rounds, volume: stats.volume - 1 };
}

describe.for([3, 5, 7])("with about 2^%i thoughts", (log) => {
  const n = 2 ** log;
  const fanOut = `| repeat(max: ${log - 1}) { | generate(step(it), n: 2) }`;

  test("a chain has N rounds and volume N", async () => {
    const chain = await measure(`| refine(step(it), max: ${n})`);
    expect(chain).toEqual({ thoughts: n, rounds: n, volume: n });
  });

  test("k chains have N/k rounds and volume N/k", async () => {
    const chains = await measure(
      `| generate(step(it), n: 4) | refine(step(it), max: ${n / 4 - 1})`,
    );
    expect(chains).toEqual({ thoughts: n, rounds: n / 4, volume: n / 4 });
  });

  test("a tree has log N rounds and volume log N", async () => {
    const tree = await measure(fanOut);
    expect(tree).toEqual({ thoughts: n - 2, rounds: log - 1, volume: log - 1 });
  });

  test("split-and-merge has log N rounds and volume N", async () => {
    const merge = "| reduce { | aggregate(step(them)) }";
    const graph = await measure(`${fanOut} ${merge}`);
    const thoughts = n - 2 + (n / 2 - 1);
    expect(graph).toEqual({ thoughts, rounds: 2 * (log - 1), volume: thoughts });
  });
});
