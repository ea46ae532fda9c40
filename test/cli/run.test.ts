import { readFileSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { foldAll } from "../../server/protocol/fold.js";
import { filesUnder, IDEAS, modelServer, PATIENTLY, project } from "../runner/project.js";
import { apiError } from "../support/model-server.js";

const ONE_CALL = `prompt say() "Say something"\ntopology main() { say() }`;
const STATS = [
  "calls",
  "requests",
  "cached",
  "thoughts",
  "rounds",
  "volume",
  "tokens",
  "usd",
  "ms",
];

function withCode(body) {
  return project({
    "main.tot": `use { f } from "./f.ts"\ntopology main() { f() }`,
    "f.ts": `export function f() { ${body} }`,
  });
}

test("a hosted model's run is priced from the table that ships beside the command", async () => {
  const server = await modelServer({ usage: { prompt_tokens: 1000, completion_tokens: 100 } });
  const env = { OPENAI_BASE_URL: server.url, OPENAI_API_KEY: "key-for-tests" };
  const run = ["run", "main.tot", "--model", "openai/gpt-4o", "--json"];
  const { stdout } = await project({ "main.tot": ONE_CALL }).start(run, env).ended;
  expect(JSON.parse(stdout).stats.usd).toBeCloseTo(0.0035, 6);
});

test("the result goes to standard output, and the summary says what was reused", async () => {
  const { flags } = await modelServer({ reply: "Fine." });
  const { thicket, read } = project({ "main.tot": ONE_CALL });
  const first = await thicket("run", "main.tot", ...flags, "--html", "out/graph.html");
  expect(first).toMatchObject({ status: 0, stdout: "Fine.\n" });
  expect(first.stderr).toMatch(
    /^Done in .* 1 call in 1 round · \d+ tokens · price unknown\nSaved as/,
  );
  expect(read("out/graph.html")).toContain("Say something");
  expect((await thicket("run", "main.tot", ...flags)).stderr).toMatch(/all reused.*nothing spent/);
});

test("--json prints one object of the promised shape, from typed inputs and params", async () => {
  const { thicket } = project({
    "src/main.tot": `input a: text\ninput b: [int]\nparam c = 1\ntopology main() { [a, b, c] }`,
    "b.json": "\uFEFF[1,\r\n2]\r\n",
  });
  const given = ["--input", "a=007=x", "--input", "b=@b.json", "--set", "c=3"];
  const { status, stdout } = await thicket("run", "src\\main.tot", ...given, "--json");
  const report = JSON.parse(stdout);
  expect([status, Object.keys(report.stats)]).toEqual([0, STATS]);
  expect(report).toEqual({
    status: "done",
    result: [{ value: ["007=x", [1, 2], 3], score: null }],
    stats: expect.anything(),
    warnings: [],
    error: null,
    run: expect.stringMatching(/\.jsonl$/),
  });
});

test("--events streams the run as JSON Lines", async () => {
  const { thicket } = project({ "main.tot": IDEAS });
  const given = ["--entry", "polish", "--input", "draft=mine", "--model", "dry"];
  const { stdout } = await thicket("run", "main.tot", ...given, "--events");
  const graph = foldAll(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  );
  expect([graph.header.entry, graph.totals.calls, graph.ended.status]).toEqual([
    "polish",
    1,
    "done",
  ]);
});

test("THICKET_MODEL is the default, and a dry run says what it is", async () => {
  const { start } = project({ "main.tot": ONE_CALL });
  const { status, stderr } = await start(["run", "main.tot"], { THICKET_MODEL: "dry" }).ended;
  expect([status, stderr]).toEqual([0, expect.stringContaining("no model wrote these replies")]);
});

describe("exit statuses", () => {
  test.each([
    [1, "topology main() { 1 | where(false) }", [], /Unsolved/],
    [
      2,
      "topology main() {\n  1 | kep(1)\n}",
      [],
      /main.tot:2:7: error: .*keep.*\n {2}2 \| .*\n.*\^\^\^\n/,
    ],
    [2, "input a: int\ntopology main() { a }", [], /"a" needs a value[^]*--input a=/],
    [2, ONE_CALL, [], /No model is chosen[^]*SmolLM2[^]*--base-url/],
    [2, ONE_CALL, ["--concurrency", "0"], /1 or more/],
    [3, IDEAS, ["--model", "dry", "--max-calls", "2"], /Budget spent/],
  ])("%i, case %#", async (expected, source, flags, message) => {
    const { status, stderr } = await project({ "main.tot": source }).thicket(
      "run",
      "main.tot",
      ...flags,
    );
    expect([status, stderr]).toEqual([expected, expect.stringMatching(message)]);
  });

  test("2, with --json, still prints a report", async () => {
    const { status, stdout } = await project().thicket("run", "absent.tot", "--json");
    expect(status).toBe(2);
    expect(JSON.parse(stdout)).toMatchObject({
      status: "failed",
      error: "There is no file absent.tot.",
    });
  });

  test("4 where nobody can answer, and resume --answer goes on", async () => {
    const { thicket } = project({
      "main.tot": `topology main() { "Hall for " + ask("How many?") }`,
    });
    const waiting = await thicket("run", "main.tot");
    expect(waiting.status).toBe(4);
    const [, run] = /\? How many\?\nTo go on: thicket resume (\S+) --answer/.exec(waiting.stderr);
    expect(await thicket("resume", run, "--answer", "16")).toMatchObject({
      status: 0,
      stdout: "Hall for 16\n",
    });
  });

  test.skipIf(process.platform === "win32")("130 on Ctrl-C, even in an endless loop", async () => {
    const { child, output, ended } = withCode("console.log('looping'); for (;;);").start([
      "run",
      "main.tot",
      "--json",
    ]);
    await vi.waitUntil(() => output.stderr.includes("looping"), PATIENTLY);
    child.kill("SIGINT");
    const { status, stdout } = await ended;
    expect([status, JSON.parse(stdout).status]).toEqual([130, "cancelled"]);
  });
});

test("user code's prints and timers spoil neither the result nor the end", async () => {
  const body = "console.log('a'); process.stdout.write('b'); setInterval(() => {}, 9); return 1;";
  const { stdout, stderr } = await withCode(body).thicket("run", "main.tot");
  expect([stdout, stderr]).toEqual(["1\n", expect.stringMatching(/^a\nb\nDone/)]);
});

test("terminal escapes in a reply stay text, wherever it is printed", async () => {
  const reply = "a\u001b[2Jb\u001b]0;title\u0007c\u009b1md\re\u202ef";
  const { flags } = await modelServer({ reply });
  const { thicket } = project({ "main.tot": ONE_CALL });
  const text = await thicket("run", "main.tot", ...flags);
  const json = await thicket("resume", "--json");
  const shown = await thicket("show", "last");
  expect(text.stdout).toContain("a\\u001b[2Jb");
  expect(JSON.parse(json.stdout).result[0].value).toBe(reply);
  expect(text.stdout + json.stdout + shown.stdout).not.toMatch(/(?!\n)[\p{Cc}\u202e]/u);
});

test("a key appears in no file, log or request to another host", async () => {
  const key = "sk-thicket-test-0123456789abcdef";
  const echoKey = ({ index }) => index === 1 && apiError(400, `Bad request with key ${key}`);
  const [own, other] = await Promise.all([modelServer({ key, intercept: echoKey }), modelServer()]);
  const { start, folder } = project({
    "main.tot": `
      model second { id: "vllm/scripted" }
      prompt first(n) "First \${n}"
      prompt then_other(x) { model: second } "Then \${x}"
      topology main() { 0 | branch([1, 2, 3]) | generate(first(it)) | generate(then_other(it)) }`,
  });
  const env = { THICKET_API_KEY: key, THICKET_VLLM_BASE_URL: other.url };
  const run = await start(["run", "main.tot", ...own.flags, "--events", "--html", "a.html"], env)
    .ended;
  expect(own.requests[0].headers.authorization).toBe(`Bearer ${key}`);
  expect(other.requests).toHaveLength(2);

  // Here the address comes from the run's file, not from the user.
  own.requests.length = 0;
  const resumed = await start(["resume"], env).ended;
  expect(resumed.stderr).toContain("resume with --base-url");
  const files = filesUnder(folder).map((path) => readFileSync(path, "latin1"));
  expect(JSON.stringify([run, resumed, files, other.requests, own.requests])).not.toContain(key);
});
