import { spawnSync } from "node:child_process";
import { expect, test, vi } from "vitest";
import { describeProgress } from "../../server/cli/terminal/progress.js";
import { foldAll } from "../../server/protocol/fold.js";
import { CLI, launch, modelServer, PATIENTLY, project } from "../runner/project.js";

function progressAt(now, ...events) {
  const graph = foldAll(events);
  Object.assign(graph.totals, { thoughts: 14, calls: 12, cached: 2, tokens: 3120, usd: 0.004 });
  return describeProgress(graph, now);
}

test("the live line shows spend, countdowns and downloads", () => {
  const notice = { type: "notice", at: 1000, id: "a", message: "Held up" };
  const spend = "12 calls (2 reused) · 3,120 tokens · $0.004";
  expect(progressAt(3200)).toBe(`3.2 s · 14 thoughts · ${spend}`);
  expect(progressAt(3200, { ...notice, waitMs: 10_000 })).toBe(`[8 s] Held up · ${spend}`);
  const download = { ...notice, progress: { done: 50e6, total: 200e6 } };
  expect(progressAt(3200, download)).toContain("[25%, 50 of 200 MB] Held up");
});

const hasScript = process.platform === "linux" && !spawnSync("script", ["--version"]).error;

test.skipIf(!hasScript)(
  "a question is put in the terminal while other branches go on",
  async () => {
    const server = await modelServer();
    const { folder } = project({
      "main.tot": `
      prompt next(x) "After \${x}"
      topology main() {
        let mine = "a" | generate("You said " + ask("Which one?"))
        return mine | with("b" | generate(next(it)) | generate(next(it)))
      }`,
    });
    const command = `"${process.execPath}" "${CLI}" run main.tot ${server.flags.join(" ")}`;
    const { child, output, ended } = launch("script", ["-qec", command, "/dev/null"], folder);
    await vi.waitUntil(() => output.stdout.includes("> ") && server.requests[1], PATIENTLY);
    child.stdin.write("the first\r");
    const { status, stdout } = await ended;
    expect([status, stdout]).toEqual([
      0,
      expect.stringMatching(/Which one\?[^]*You said the first/),
    ]);
  },
);
