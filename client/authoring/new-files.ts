import { existsSync } from "node:fs";
import { cp, readdir, readFile, writeFile } from "node:fs/promises";
import { join, parse } from "node:path";
import * as vscode from "vscode";
import { LANGUAGE } from "../documents.js";
import type { Services } from "../services.js";
import { TEMPLATES } from "./templates.js";

export async function newTopology({ context }: Services): Promise<void> {
  const template = await vscode.window.showQuickPick(TEMPLATES, {
    title: "New Topology",
    placeHolder: "What kind of job is it?",
    matchOnDescription: true,
    matchOnDetail: true,
  });
  if (!template) return;
  const source = context.asAbsolutePath(`client/media/templates/${template.file}`);
  const content = await readFile(source, "utf8");
  const folder = currentFolder();
  if (!folder) {
    return show(await vscode.workspace.openTextDocument({ language: LANGUAGE, content }));
  }
  const path = unusedPath(folder, template.file);
  await writeFile(path, content, { flag: "wx" });
  await show(await vscode.workspace.openTextDocument(path));
}

/** Examples are opened from a copy, so that they can be edited and outlast an update. */
export async function openExample({ context }: Services): Promise<void> {
  const shipped = context.asAbsolutePath("examples");
  const names = (await readdir(shipped, { recursive: true })).filter((name) =>
    /\.[tg]ot$/.test(name),
  );
  names.sort((a, b) => Number(b === "story.tot") - Number(a === "story.tot") || a.localeCompare(b));
  const items = names.map(async (label) => {
    const [firstLine = ""] = (await readFile(join(shipped, label), "utf8")).split("\n", 1);
    return { label, description: firstLine.replace(/^#\s*/, "") };
  });
  const example = await vscode.window.showQuickPick(Promise.all(items), {
    title: "Open an Example",
    matchOnDescription: true,
  });
  if (!example) return;
  const copy = join(context.globalStorageUri.fsPath, "examples");
  await cp(shipped, copy, { recursive: true, force: false });
  await show(await vscode.workspace.openTextDocument(join(copy, example.label)));
}

async function show(document: vscode.TextDocument): Promise<void> {
  await vscode.window.showTextDocument(document, {
    viewColumn: vscode.ViewColumn.One,
    preview: false,
  });
}

function currentFolder(): string | undefined {
  const active = vscode.window.activeTextEditor?.document.uri;
  const folder = active && vscode.workspace.getWorkspaceFolder(active);
  return (folder ?? vscode.workspace.workspaceFolders?.[0])?.uri.fsPath;
}

function unusedPath(folder: string, file: string): string {
  const { name, ext } = parse(file);
  let path = join(folder, file);
  for (let number = 2; existsSync(path); number++) path = join(folder, `${name}-${number}${ext}`);
  return path;
}
