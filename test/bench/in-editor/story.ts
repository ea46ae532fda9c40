import { readFileSync } from "node:fs";
import * as vscode from "vscode";
import { STARTER } from "../../../server/models/embedded/catalogue.js";
import { execute, open, report, useModel } from "../../editor/suite/editor.js";

export async function run() {
  const { extensionPath } = vscode.extensions.getExtension("thicket.thicket");
  const source = readFileSync(`${extensionPath}/examples/story.tot`, "utf8");
  const { uri } = await open("story.tot", source);
  await useModel(STARTER.id);
  const runs = [];
  for (const seed of JSON.parse(process.env.STORY_SEEDS)) {
    await vscode.workspace.getConfiguration("thicket").update("seed", seed, true);
    const clickedAt = performance.now();
    const { status } = await execute("thicket.runFresh", uri);
    runs.push({ status, ms: performance.now() - clickedAt });
  }
  report(runs);
}
