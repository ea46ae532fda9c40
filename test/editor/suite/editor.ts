// Helpers for code that runs inside VS Code's extension host.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { startModelServer } from "../../support/model-server.js";

export const execute = vscode.commands.executeCommand;

/** Hands a result to `runInEditor`. */
export function report(result) {
  writeFileSync(process.env.SUITE_REPORT, JSON.stringify(result));
}

export async function until(what, check) {
  for (const deadline = Date.now() + 30_000; Date.now() < deadline; await sleep(25)) {
    const found = await check();
    if (found) return found;
  }
  throw new Error(`Gave up waiting for ${what}`);
}

export function write(name, text, folder = vscode.workspace.workspaceFolders[0].uri.fsPath) {
  writeFileSync(join(folder, name), text);
  return vscode.Uri.file(join(folder, name));
}

export async function open(name, text, folder) {
  const uri = write(name, text, folder);
  const editor = await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.One });
  return { uri, editor, document: editor.document };
}

export async function useModel(model, baseUrl) {
  const settings = vscode.workspace.getConfiguration("thicket");
  await settings.update("baseUrl", baseUrl, true);
  await settings.update("model", model, true);
}

let servers = 0;

/** Has runs go to a scripted server. Its model has a new name, so no reply is stored for it. */
export async function withServer(script, use) {
  const server = await startModelServer(script);
  try {
    await useModel(`scripted-${++servers}`, server.url);
    return await use(server);
  } finally {
    await server.close();
  }
}

export function positionOf(document, text) {
  return document.positionAt(document.getText().indexOf(text) + 1);
}

/** The Markdown of the latest run's hover over the first `text`. */
export async function runHover(document, text) {
  const hovers = await execute(
    "vscode.executeHoverProvider",
    document.uri,
    positionOf(document, text),
  );
  const parts = hovers.flatMap(({ contents }) => contents.map(({ value }) => value));
  return parts.find((part) => part.includes("Latest run")) ?? "";
}

export function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
