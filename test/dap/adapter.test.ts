import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startRun } from "../../server/runner/run.js";
import { debug } from "./client.js";

const SEARCH = `param width = 2
budget { calls: 50 }

prompt rate(word) -> int { format: "none" } """
  Rate \${word}
"""

topology main() {
  let start = "-"
  return start
    | search("beam", depth: 2, width: width) {
        | branch([it + letter for letter in ["a", "b", "c"]])
        | score(rate(it))
      }
    # The best of the last level.
    | keep(1)
}`;

/** A word is worth as much as its last letter: "a" 3, "b" 2, "c" 1. */
const server = { reply: ({ prompt }) => String(3 - "abc".indexOf(prompt.at(-1))) };

const debugSearch = (options) => debug(SEARCH, { server, ...options });

test("breakpoints land on the stage or prompt that they mean, or say why not", async () => {
  const { set } = await debugSearch({
    breakpoints: [
      { at: "# The best" },
      { at: "Rate" },
      { at: "param" },
      { at: "keep", hitCondition: "often" },
    ],
  });
  expect(set).toMatchObject([
    { verified: true, line: 16 },
    { verified: true, line: 4 },
    { verified: false, message: "There is no stage or prompt here." },
    { verified: false },
  ]);
});

test("a stop before a stage shows the stack, the thought, the names and the budget", async () => {
  const session = await debugSearch({
    breakpoints: [{ at: "| branch", condition: "len(it) == 2 and score < 3" }],
  });
  expect(await session.halt()).toMatchObject({ reason: "breakpoint", on: "branch" });
  expect((await session.frames()).map(({ name, line }) => [name, line])).toEqual([
    ["search, depth 2", 12],
    ["main", 11],
  ]);
  expect(await session.variables()).toEqual({
    Thought: { it: '"-b"', index: "1", score: "2", path: '["-","-b"]', them: '["-a","-b"]' },
    Names: { start: '"-"' },
    File: { width: "2" },
    "Budget left": { calls: "47" },
  });
  expect(await session.evaluate("[upper(w) for w in them if w != it]")).toBe('["-A"]');
  await expect(session.evaluate("rate(it)")).rejects.toThrow("can't be run while");
  await expect(session.evaluate("it +")).rejects.toThrow();

  expect((await session.go("continue")).reason).toBe("terminated");
  expect(session.printed()).toMatch(/^-aa\n.*done, after 9 calls/s);
});

test("a stop on a prompt comes before it is sent", async () => {
  const session = await debugSearch({ breakpoints: [{ at: "Rate", hitCondition: "1" }] });
  await session.halt();
  expect((await session.variables())["Pending prompt"].prompt).toBe('"Rate -a"');
  expect(await session.evaluate("it", 2)).toBe('"-a"');
  expect(session.server.requests).toEqual([]);
});

test("steps go in, over, out and back, in pipeline order", async () => {
  const session = await debugSearch({ launch: { stopOnEntry: true } });
  const step = async (command) =>
    `${(await session.go(command)).on} ${await session.evaluate("it")}`;
  expect(await session.halt()).toMatchObject({ reason: "entry", on: "search" });
  expect(await step("stepIn")).toBe('branch "-"');
  expect(await step("next")).toBe('score "-a"');
  expect((await session.go("stepIn")).on).toBe("rate");
  expect(await step("stepOut")).toBe('score "-b"');
  expect(await step("next")).toBe('score "-c"');
  expect(await step("stepOut")).toBe('keep "-aa"');

  const sent = session.server.requests.length;
  expect(await session.go("stepBack")).toMatchObject({ on: "rate", description: "Looking back" });
  expect(await step("reverseContinue")).toBe('score "-c"');
  await expect(
    session.client.send("setExpression", { expression: "it", value: "1" }),
  ).rejects.toThrow();
  expect(await step("continue")).toBe('keep "-aa"');
  expect(await step("next")).toBe('keep "-ba"');
  expect(session.server.requests).toHaveLength(sent);
});

test("log points print and go on, and a condition that fails says so", async () => {
  const session = await debugSearch({
    breakpoints: [
      { at: "| score", logMessage: "saw {it} at ${len(path)}", hitCondition: "<= 2" },
      { at: "| keep", condition: "scor > 1" },
    ],
  });
  expect((await session.halt()).on).toBe("keep");
  expect(session.printed()).toBe(
    'saw -a at 2\nsaw -b at 2\nThe condition scor > 1 failed: Nothing is named "scor" here.\n',
  );
});

test("it can break where a thought is dropped or fails", async () => {
  const dropped = await debugSearch({ filters: ["dropped"] });
  expect(await dropped.halt()).toMatchObject({
    reason: "exception",
    text: "dropped at line 11: ranked 3rd of 3, 2 kept; cut-off 2, its score 1",
  });
  expect(await dropped.evaluate("it")).toBe('"-c"');

  const failed = await debug("topology main() { 0 | generate(1 / it) }", { filters: ["failed"] });
  expect(await failed.halt()).toMatchObject({ text: "Cannot divide 1 by zero.", on: "generate" });
});

test("setting it or score goes on with the new value, and a resumed run keeps it", async () => {
  const session = await debugSearch({ breakpoints: [{ at: "| keep", condition: 'it == "-ba"' }] });
  await session.halt();
  const [{ variablesReference }] = await session.scopes();
  await session.client.setVariableRequest({
    variablesReference,
    name: "score",
    value: "score + 7",
  });
  await session.client.send("setExpression", { expression: "it", value: "{ words: [it] }" });
  await session.client.send("setExpression", { expression: "it.words[0]", value: '"mine"' });
  expect(await session.evaluate("[it, score]")).toBe('[{"words":["mine"]},10]');
  await session.go("continue");
  expect(session.printed()).toContain('{"words":["mine"]}\n');

  const store = join(session.folder, ".thicket");
  const resume = join(store, "runs", readdirSync(join(store, "runs"))[0]);
  const report = await startRun({
    file: "",
    resume,
    store,
    model: "scripted",
    baseUrl: session.server.url,
  });
  expect(report).toMatchObject({
    result: [{ value: { words: ["mine"] } }],
    stats: { requests: 0 },
  });
});

test("a pause buffers replies, and its time counts against no limit", async () => {
  let answer;
  const answered = new Promise((resolve) => (answer = resolve));
  const source = `budget { seconds: 600 } prompt p(x) "\${x}"
    topology main() { 1 | generate(p(it)) | generate(p(it)) }`;
  const session = await debug(source, { server: { reply: () => answered } });
  await expect.poll(() => session.server.requests.length, { timeout: 30_000 }).toBe(1);
  expect((await session.go("pause")).reason).toBe("pause");
  const before = (await session.variables())["Budget left"].seconds;

  answer("late");
  await expect.poll(() => session.server.requests[0].endedAt, { timeout: 30_000 }).toBeDefined();
  await session.go("stepBack");
  expect((await session.variables())["Budget left"].seconds).toBe(before);
  expect(session.server.requests).toHaveLength(1);

  await session.go("continue");
  await session.go("continue");
  expect(session.printed()).toContain("done, after 2 calls.");
});

test("a restart pays for nothing again, and a disconnect ends a paused run", async () => {
  const session = await debugSearch({ breakpoints: [{ at: "| keep" }] });
  await session.halt();
  const sent = session.server.requests.length;
  expect(await session.go("restart")).toMatchObject({ reason: "breakpoint", on: "keep" });
  expect(session.server.requests).toHaveLength(sent);

  await Promise.all([session.client.disconnectRequest({}), once(session.adapter, "exit")]);
});

test("breakpoints work in an imported file, and the stack shows its turns", async () => {
  const files = {
    "loop.tot": "topology twice(x) {\n x | repeat(max: 2) {\n | generate(it + 1) } }",
  };
  const source = 'use { twice } from "./loop.tot"\ntopology main() { 0 | generate(it) | twice() }';
  const session = await debug(source, { files, launch: { stopOnEntry: true } });
  await session.halt();
  await session.setBreakpoints(
    [{ line: 3, condition: "it == 1" }],
    join(session.folder, "loop.tot"),
  );
  await session.go("continue");
  expect((await session.frames()).map(({ name, source }) => `${name} (${source.name})`)).toEqual([
    "repeat, turn 2 (loop.tot)",
    "twice (loop.tot)",
    "main (main.tot)",
  ]);
});

test("prints and terminal escapes stay text, and the configuration's address gets no key", async () => {
  const files = {
    "noisy.ts": 'export function noisy(x) { console.log("Content-Length: 9\\r\\n"); return x; }',
  };
  const source = `use { noisy } from "./noisy.ts" prompt p() "Hi" topology main() { noisy(p()) }`;
  const env = { THICKET_API_KEY: "secret" };
  const session = await debug(source, { files, env, server: { reply: "\u001b[31mred" } });
  expect((await session.halt()).reason).toBe("terminated");
  expect(session.printed()).toContain("␛[31mred");
  expect(JSON.stringify(session.server.requests[0].headers)).not.toContain("secret");
});

test("a program that can't run fails the launch, with the place", async () => {
  await expect(debug("input n: int\ntopology main() { n }")).rejects.toThrow(
    /main\.tot:1: The input "n" needs/,
  );
});
