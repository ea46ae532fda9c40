// From a fresh clone to a first run: installs, builds, runs the story and packs the extension.
import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "./packages.js";

const STARTER = "local/HuggingFaceTB/SmolLM2-135M-Instruct";
const page = join(root, "out", "story.html");

function heading(text) {
  console.log(`\n== ${text}`);
}

/** Runs a Node program. Each of its two streams is either shown as it comes, or returned. */
function node(args, stdout = "inherit", stderr = "inherit") {
  const stdio = ["ignore", stdout, stderr];
  const outcome = spawnSync(process.execPath, args, { cwd: root, stdio, encoding: "utf8" });
  if (outcome.signal === "SIGINT" || outcome.status === 130) process.exit(130);
  return outcome;
}

function script(name, output = "inherit") {
  const { status, stdout, stderr } = node([`scripts/${name}.js`], output, output);
  if (status === 0) return stdout;
  console.error(stderr ?? `scripts/${name}.js failed.`);
  process.exit(status ?? 1);
}

/** Gives the reason why the run failed, or nothing if it came to an end of its own. */
function runStory(model) {
  const run = ["dist/cli.js", "run", "examples/story.tot", "--model", model];
  const { stdout } = node([...run, "--html", page, "--json"], "pipe");
  const report = stdout.trim() ? JSON.parse(stdout) : { status: "failed" };
  if (report.status === "failed") return report.error ?? "its run ended early";
  for (const { value } of report.result.slice(0, 1)) {
    console.log(`\n${typeof value === "string" ? value : JSON.stringify(value)}`);
  }
}

heading("Building");
script("install");
script("build");

heading(
  "Running examples/story.tot on the starter model (a download of about 270 MB, the first time)",
);
mkdirSync(join(root, "out"), { recursive: true });
const problem = runStory(STARTER);
if (problem) {
  heading(`The starter model can't be had: ${problem}`);
  console.log("This is a dry run in its place. Its replies are invented, and no model's.");
  if (runStory("dry")) process.exit(1);
}

heading("Packing the extension");
const vsix = script("package", "pipe").trim().split("\n").at(-1);

heading("Ready");
console.log(`The run's graph:  ${pathToFileURL(page)}`);
console.log(`Install it with:  code --install-extension "${vsix}"`);
console.log("Then open examples/story.tot, and click Run above main.");
