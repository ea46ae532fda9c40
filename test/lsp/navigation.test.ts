import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { describe, expect, test } from "vitest";
import { URI } from "vscode-uri";
import { edit } from "../support/language-client.js";

const files = {
  "code.ts": "// é\r\nexport function solved(state) {}",
  "lib.tot": 'prompt draft(topic) "About ${topic}"',
  "deep/user.tot":
    'use { draft } from "../lib.tot"\nconst a = 1\ntopology main() { draft(topic: a) }',
  "aliased.tot": 'use { draft as write } from "./lib.tot"\ntopology main() { write(1) }',
  "stranger.tot": 'prompt draft() ""',
};
const USES =
  'use { draft } from "./lib.tot"\nuse { solved } from "./code.ts"\nuse { mcts } from "std/trees"\n';
const open = (body) => edit(`${USES}topology main() { ${body} }`, { files });

const placeOf = ({ uri, range }) =>
  `${basename(uri)}:${range.start.line + 1}:${range.start.character + 1}`;

describe("definition", () => {
  test.each([
    ["dra▮ft(1)", "lib.tot:1:8"],
    ["draft(to▮pic: 1)", "lib.tot:1:14"],
    ["solved▮(1)", "code.ts:2:17"],
    ['let a = 1 return "${▮a}"', "a.got:4:23"],
  ])("of %s", async (body, place) => {
    expect(placeOf(await (await open(body)).ask("definition"))).toBe(place);
  });

  test("in the standard library", async () => {
    const { uri, range } = await (await open("1 | mc▮ts")).ask("definition");
    const lines = readFileSync(URI.parse(uri).fsPath, "utf8").split("\n");
    expect(lines[range.start.line].slice(range.start.character)).toMatch(/^mcts\(/);
  });

  test("of a path, and of nothing", async () => {
    const editor = await edit('use { draft } from "./l▮ib.tot"', { files });
    expect(placeOf(await editor.ask("definition"))).toBe("lib.tot:1:1");
    expect(await (await open("le▮n([])")).ask("definition")).toBeNull();
  });
});

test("references are found in files that are not open, and namesakes are not", async () => {
  const editor = await open("dra▮ft(1)");
  const found = await editor.ask("references", { context: { includeDeclaration: true } });
  expect(found.map(placeOf).sort()).toEqual([
    ...[
      "a.got:1:7",
      "a.got:4:19",
      "aliased.tot:1:7",
      "lib.tot:1:8",
      "user.tot:1:7",
      "user.tot:3:19",
    ],
  ]);
});

test("highlights respect scopes", async () => {
  const editor = await edit("topology t(a▮) { a | each { a => a } }");
  const found = await editor.ask("documentHighlight");
  expect(found.map(({ range }) => range.start.character)).toEqual([11, 16]);
});

describe("rename", () => {
  async function renamed(editor, newName) {
    const { changes } = await editor.ask("rename", { newName });
    const texts = Object.entries(changes).map(([uri, edits]) => [
      basename(uri),
      editor.after(edits, uri),
    ]);
    return Object.fromEntries(texts);
  }

  test("reaches across files, and leaves aliases be", async () => {
    expect(await renamed(await open("dra▮ft(1)"), "sketch")).toEqual({
      "a.got": `${USES.replace("draft", "sketch")}topology main() { sketch(1) }`,
      "lib.tot": files["lib.tot"].replace("draft", "sketch"),
      "user.tot": files["deep/user.tot"].replaceAll("draft", "sketch"),
      "aliased.tot": files["aliased.tot"].replace("draft", "sketch"),
    });
  });

  test("of an argument reaches into the prompt's text and callers' labels", async () => {
    const editor = await edit('prompt draft(top▮ic) "About ${topic}"', { name: "lib.tot", files });
    expect(await renamed(editor, "theme")).toEqual({
      "lib.tot": 'prompt draft(theme) "About ${theme}"',
      "user.tot": files["deep/user.tot"].replace("topic", "theme"),
    });
  });

  test("of a name from code or std/ adds an alias, and changes neither", async () => {
    expect(await renamed(await open("sol▮ved(1)"), "done")).toEqual({
      "a.got": `${USES.replace("solved", "solved as done")}topology main() { done(1) }`,
    });
    expect(Object.keys(await renamed(await open("1 | mc▮ts"), "explore"))).toEqual(["a.got"]);
  });

  test.each([
    ["1 | ke▮ep(1)", "best", "part of the language"],
    ["1 | mcts(dep▮th: 1)", "deep", "belongs to trees.tot"],
    ["let a▮ = 1 return a", "if", "can't be a name"],
    ["let a▮ = 1 return a", "two words", "can't be a name"],
    ["let a▮ = [] return len(a)", "len", "clash"],
    ["let a▮ = 1 return a | each { b => a + b }", "b", "clash"],
    ["dra▮ft(1)", "a", "clash with another name in user.tot"],
  ])("of %s to %s is refused", async (body, newName, why) => {
    await expect((await open(body)).ask("rename", { newName })).rejects.toThrow(why);
  });

  test("says beforehand what it would rename", async () => {
    const editor = await open("dra▮ft(1)");
    expect(editor.textAt(await editor.ask("prepareRename"))).toBe("draft");
  });
});
