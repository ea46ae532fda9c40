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

/** Runs a Node program, whose progress and errors show as they come. */
function node(args, output = "inherit") {
  const stdio = ["ignore", output, "inherit"];
  const outcome = spawnSync(process.execPath, args, { cwd: root, stdio, encoding: "utf8" });
  if (outcome.signal === "SIGINT" || outcome.status === 130) process.exit(130);
  return outcome;
}

function script(name, output) {
  const { status, stdout } = node([`scripts/${name}.js`], output);
  if (status !== 0) process.exit(status ?? 1);
  return stdout;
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

heading("Running examples/story.tot on the starter model (a 269 MB download, the first time)");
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
