// `thicket eval` on 1,000 and 10,000 rows of three samples each, against a loopback server.
import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { startModelServer } from "../support/model-server.js";

const PROGRAM = `
input x: number
prompt double(x) -> number { format: "none" } "\${x}"
topology main() { x | generate(double(it), n: 3) | majority() }`;

/** Loaded into the command: its CPU time, and the most heap that survived a collection. */
const PROBE = `
let heap = 0;
function look() {
  gc();
  heap = Math.max(heap, process.memoryUsage().heapUsed);
}
if (require("node:worker_threads").isMainThread && process.env.THICKET_SUPERVISED) {
  setInterval(look, 1000).unref();
  process.on("exit", () => {
    const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
    const usage = { ms: (userCPUTime + systemCPUTime) / 1000, heap: heap / 1e6, rss: maxRSS / 1e3 };
    require("node:fs").writeFileSync("usage.json", JSON.stringify(usage));
  });
}`;

export async function measure() {
  const folder = mkdtempSync(join(tmpdir(), "thicket-bench-"));
  const server = await startModelServer({ reply: ({ prompt }) => String(2 * Number(prompt)) });
  writeFileSync(join(folder, "main.tot"), PROGRAM);
  writeFileSync(join(folder, "probe.cjs"), PROBE);

  async function evaluate(rows, store, first = 0) {
    const lines = Array.from({ length: rows }, (_, at) => `${first + at},${2 * (first + at)}`);
    writeFileSync(join(folder, "data.csv"), ["x,twice", ...lines].join("\n"));
    const args = [
      ...["--expose-gc", "--require", "./probe.cjs", resolve("dist/cli.js"), "eval", "main.tot"],
      ...["--data", "data.csv", "--expected", "twice", "--min", "1", "--store", store],
      ...["--base-url", server.url, "--model", "scripted"],
    ];
    await promisify(execFile)(process.execPath, args, { cwd: folder });
    return JSON.parse(readFileSync(join(folder, "usage.json"), "utf8"));
  }

  try {
    const small = await evaluate(1000, "small");
    const large = await evaluate(10_000, "large");
    const empty = await evaluate(1, "empty", 20_000);
    const full = await evaluate(1, "large", 20_000);
    return [
      compared("Evaluation, 10,000 rows against 1,000: CPU time", large.ms, small.ms, "ms", 11),
      compared("The same: most live heap, the data included", large.heap, small.heap, "MB", 1.5),
      compared("The same: peak resident memory", large.rss, small.rss, "MB", 1.5),
      compared(
        "One row, in that store against an empty one: CPU time",
        full.ms,
        empty.ms,
        "ms",
        1.2,
      ),
    ];
  } finally {
    await server.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

function compared(work, value, reference, unit, most) {
  const ratio = value / reference;
  const measured = `${ratio.toFixed(2)} x (${Math.round(value)} against ${Math.round(reference)} ${unit})`;
  return { work, measured, target: `at most ${most} x`, met: ratio <= most };
}
