import { expect, test } from "vitest";
import { runSource } from "../support/engine.js";

const run = (body, setup) =>
  runSource(
    `use tool { fetch } from "./code.ts"
     prompt p(x) "\${x}"
     topology main() { ${body} }`,
    { reply: (text) => `${text}!`, ...setup, functions: { fetch: setup?.fetch } },
  );

function counter() {
  let uses = 0;
  return () => ++uses;
}

function recordedIn({ graph }) {
  return { recallEffect: (key) => graph.effects.get(key)?.outcome };
}

test("tools never share, even where they judge", async () => {
  const body = "[1, 2] | branch(it) | score(fetch() + fetch(), n: 2)";
  const { graph } = await run(body, { fetch: counter() });
  expect(graph.effects.size).toBe(8);
});

test("a resumed run replays what tools gave, failures too", async () => {
  const body = "[fetch(1), try(fetch(2)).error]";
  const fetch = (n) => (n === 1 ? "first" : Promise.reject(new Error("no route")));
  const first = await run(body, { fetch });
  const resumed = await run(body, { fetch: () => "second", host: recordedIn(first) });
  expect(resumed.values).toEqual([["first", "fetch failed: no route"]]);
});

test("a tool that overruns is told so, and fails one thought", async () => {
  let signal;
  function fetch() {
    ({ signal } = this);
    return new Promise(() => {});
  }
  const { values } = await run("try(fetch()).error", { fetch, toolSeconds: 0.01 });
  expect(values).toEqual(["fetch failed: it took longer than 0.01 seconds."]);
  expect(signal.aborted).toBe(true);
});

test("the run lasts until a tool that nobody waits for has ended", async () => {
  const fetch = () => new Promise((resolve) => setTimeout(resolve, 20, "saved"));
  const { graph } = await run("let unused = fetch() return 1", { fetch });
  expect([...graph.effects.values()][0].outcome).toEqual({ value: "saved" });
});

test("with nobody to answer, the other branches finish and the run waits", async () => {
  const body = `["a", "b"] | branch(it) | generate(if it == "a" then try(ask("Well?")).value else it)
    | generate(p(it))`;
  const cache = new Map();
  const unattended = await run(body, { cache });
  expect(unattended).toMatchObject({ status: "waiting", error: "Waiting for an answer to: Well?" });
  expect(unattended.stats.calls).toBe(1);

  const answered = await run(body, { cache, host: { ask: async () => "yes" } });
  expect(answered).toMatchObject({ status: "done", values: ["yes!", "b!"] });
  expect(answered.stats.requests).toBe(1);
});
