import { expect, test, vi } from "vitest";
import { COMMANDS } from "../../server/cli/commands.js";
import { IDEAS, modelServer, PATIENTLY, project } from "../runner/project.js";

test("help lists every command, and an unknown one is a bad call", async () => {
  const { thicket } = project();
  const { status, stdout } = await thicket("--help");
  expect(status).toBe(0);
  for (const name of Object.keys(COMMANDS)) expect(stdout).toContain(`\n  ${name} `);
  expect(await thicket("rnu")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("run?"),
  });
});

test("check gives bounds for the params in force, and runs no user code", async () => {
  const { thicket } = project({
    "main.tot": `
      use { f } from "./f.ts"
      param n = 2
      prompt idea(x) "An idea about \${x}"
      topology main() { f() | generate(idea(it), n: n) }`,
    "f.ts": "console.error('ran'); export const f = () => 1;",
  });
  const { status, stdout, stderr } = await thicket("check", "main.tot", "--set", "n=5", "--json");
  expect([status, stderr]).toEqual([0, ""]);
  expect(JSON.parse(stdout)).toEqual({ diagnostics: [], bounds: { calls: 5, rounds: 1 } });
  expect((await thicket("check", ".")).stdout).toContain("at most 2 calls in 1 round");
});

test("check places an error from 1, and exits with 2", async () => {
  const { thicket } = project({ "a.tot": "\uFEFFtopology main() {\r\n  nothing\r\n}" });
  const { status, stdout } = await thicket("check", "a.tot", "--json");
  const words = { code: expect.any(String), message: expect.stringContaining("nothing") };
  expect(status).toBe(2);
  expect(JSON.parse(stdout)).toEqual({
    diagnostics: [{ file: "a.tot", line: 2, column: 3, severity: "error", ...words }],
    bounds: { calls: null, rounds: null },
  });
});

test("fmt --check changes nothing, and fmt leaves a broken file alone", async () => {
  const { thicket, read, write } = project({ "a.tot": "const  a=1" });
  expect(await thicket("fmt", "--check")).toMatchObject({ status: 1, stdout: "a.tot\n" });
  expect(read("a.tot")).toBe("const  a=1");
  write("b.got", "const  = ");
  expect((await thicket("fmt")).status).toBe(2);
  expect([read("a.tot"), read("b.got")]).toEqual(["const a = 1\n", "const  = "]);
});

test("test shows what was expected, and leaves no store", async () => {
  const { thicket, has } = project({
    "main.tot": `
      prompt sum(x) -> int "Add one to \${x}"
      topology main() { sum(1) }
      test "right" { stub sum(x) = x + 1  expect result == 2 }
      test "wrong" { stub sum(x) = 7  expect result == 2 }`,
  });
  const { status, stdout } = await thicket("test");
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /✓ right\n {2}✗ wrong[^]*expected: 2\n *actual: +7[^]*1 test passed, 1 failed/,
  );
  expect((await thicket("test", "--filter", "right")).status).toBe(0);
  expect(has(".thicket")).toBe(false);
});

test.skipIf(process.platform === "win32")("Ctrl-C ends a test that loops for ever", async () => {
  const { child, output, ended } = project({
    "main.tot": `use { f } from "./f.ts"\ntopology main() { f() }\ntest "loops" { expect true }`,
    "f.ts": "export function f() { console.log('looping'); for (;;); }",
  }).start(["test"]);
  await vi.waitUntil(() => output.stderr.includes("looping"), PATIENTLY);
  child.kill("SIGINT");
  expect((await ended).status).toBe(130);
});

test("show lists, prints and exports a run", async () => {
  const { thicket, run, read } = project({ "main.tot": IDEAS });
  const report = await run((await modelServer()).settings);
  const [list, text, json, mermaid, dot] = await Promise.all([
    thicket("show"),
    thicket("show", report.run),
    thicket("show", "last", "--json", "--html", "page.html"),
    thicket("show", "main", "--mermaid"),
    thicket("show", "last", "--dot"),
  ]);
  expect(list.stdout).toMatch(/-main-\w+ +done +6 calls +scripted\n/);
  expect(text.stdout).toMatch(/\* tea\n {2}\* reply-\d\.\n {4}\* reply-\d\.\n {2}- reply/);
  expect(JSON.parse(json.stdout)).toMatchObject({ ...report, thoughts: { length: 7 } });
  expect(mermaid.stdout).toContain("flowchart");
  expect(dot.stdout).toContain("digraph");
  expect(read("page.html")).toContain("Polish reply-1.");
});

test("store --clear keeps memory, unless memory is named", async () => {
  const { thicket, run, has } = project({ "main.tot": IDEAS, ".thicket/memory/a": "lesson" });
  await run((await modelServer()).settings);
  expect((await thicket("store")).stdout).toContain("1 saved run");
  const cleared = JSON.parse((await thicket("store", "--clear", "--json")).stdout);
  expect(cleared.bytes).toEqual({ runs: 0, samples: 0, memory: 6 });
  await thicket("store", "--clear", "memory");
  expect(has(".thicket/memory/a")).toBe(false);
});
