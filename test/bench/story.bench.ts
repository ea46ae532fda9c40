// The first example on the real starter model, from the command line and from the packed extension.
import { spawnSync } from "node:child_process";
import { max, median, range } from "d3";
import { STARTER } from "../../server/models/embedded/catalogue.js";
import { locate } from "../../server/models/embedded/locate.js";
import { runInEditor } from "../editor/support/run-module.js";
import { SHARED_CACHE } from "../editor/support/workspace.js";

const SEEDS = range(10);

function byCommand(seed) {
  const flags = ["--model", STARTER.id, "--seed", String(seed), "--fresh", "--no-save", "--json"];
  const startedAt = performance.now();
  const { stdout } = spawnSync(process.execPath, [
    "dist/cli.js",
    "run",
    "examples/story.tot",
    ...flags,
  ]);
  return { status: JSON.parse(stdout).status, ms: performance.now() - startedAt };
}

function row(where, runs) {
  const solved = runs.filter(({ status, ms }) => status === "done" && ms < 60_000).length;
  const seconds = (summary) => (summary(runs, ({ ms }) => ms) / 1000).toFixed(0);
  return {
    work: `The story uses all six words within a minute, ${where}`,
    measured: `${solved} of ${runs.length} seeds; median ${seconds(median)} s, longest ${seconds(max)} s`,
    target: "most seeds",
    met: solved > runs.length / 2,
  };
}

export async function measure() {
  await locate(STARTER.id, new AbortController().signal, () => {});
  const env = { ...SHARED_CACHE, STORY_SEEDS: JSON.stringify(SEEDS) };
  return [
    row("from the command line", SEEDS.map(byCommand)),
    row("in VS Code", await runInEditor("test/bench/in-editor/story.ts", { env })),
  ];
}
