import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { execute, open, report, withServer, write } from "../../editor/suite/editor.js";

const RUNS = 7;
/** While the window draws itself, it takes every core. */
const SETTLING_MS = 8000;
const BETWEEN_RUNS_MS = 2000;

export async function run() {
  // The workspace holds no source yet, so nothing has activated the extension.
  const extension = vscode.extensions.getExtension("thicket.thicket");
  if (extension.isActive) throw new Error("The extension is active already.");
  await sleep(SETTLING_MS);
  const before = performance.now();
  await extension.activate();
  const activation = performance.now() - before;

  const example = (name) => readFileSync(`${extension.extensionPath}/examples/${name}`, "utf8");
  write("game24.ts", example("game24.ts"));
  const { uri } = await open("game24.tot", example("game24.tot"));
  const toFirstRequest = [];
  await withServer({ reply: "[]" }, async ({ requests }) => {
    for (let turn = 0; turn <= RUNS; turn++) {
      await sleep(BETWEEN_RUNS_MS);
      const clickedAt = performance.now();
      await execute("thicket.runFresh", uri);
      toFirstRequest.push(requests.splice(0)[0].startedAt - clickedAt);
    }
  });
  // The first run also waits for the language server to start, and opens the view.
  report({ activation, first: toFirstRequest[0], toFirstRequest: toFirstRequest.slice(1) });
}
