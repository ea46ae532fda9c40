// The same cases run through the TextMate grammar and the language server, so that they can't drift.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, test } from "vitest";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";
import { format } from "../../server/language/format/format.js";
import { STAGES } from "../../server/language/stages.js";
import { lex } from "../../server/language/syntax/lexer.js";
import { LEGEND } from "../../server/lsp/features/semantic-tokens.js";
import { edit, SOON } from "../support/language-client.js";
import { SHIPPED } from "../support/sources.js";

const wasm = createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm");
await oniguruma.loadWASM(readFileSync(wasm));
const readJson = (name) => JSON.parse(readFileSync(`syntaxes/${name}.json`, "utf8"));
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => readJson("thicket.tmLanguage"),
}).loadGrammar("source.thicket");

/** The innermost scope of every character. */
function scopesOf(text) {
  let state = textmate.INITIAL;
  return text.split("\n").flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    const scopes = Array(line.length + 1).fill("");
    for (const token of tokens) scopes.fill(token.scopes.at(-1), token.startIndex, token.endIndex);
    return scopes;
  });
}

async function semanticTypeAt(marked) {
  const editor = await edit(marked);
  const { data } = await editor.ask("semanticTokens/full");
  const { position } = editor.current;
  for (let at = 0, line = 0, column = 0; at < data.length; at += 5) {
    line += data[at];
    column = data[at] === 0 ? column + data[at + 1] : data[at + 1];
    if (line === position.line && column === position.character) {
      return LEGEND.tokenTypes[data[at + 3]];
    }
  }
  return undefined;
}

const inMain = (body) => `topology main() {\n  ${body}\n}`;

test.each([
  ['▮prompt p(a) "x"', "storage.type"],
  ['prompt ▮p(a) "x"', "entity.name.function", "function"],
  ['prompt p(▮a: int = 1) "x"', "variable.parameter", "parameter"],
  ['prompt p(a: ▮int = 1) "x"', "support.type"],
  ['prompt p(a) "x ${▮a} y"', "variable", "parameter"],
  ['prompt p(a) "x ${a} ▮y"', "string"],
  ['prompt p(a) "x \\${▮a} y"', "string"],
  ['prompt p(a) "x ▮\\q"', "invalid"],
  ['prompt p(a) """\n  # ${▮len({ b: "}" })}\n"""', "entity.name.function", "function"],
  ['prompt p(a) """\n  ${len({ b: "}" })} \\frac ▮{x}\n"""', "string"],
  ['prompt p(a) """"\n  """ ▮if\n""""', "string"],
  ['prompt p(a) """\n  ${a\n"""\n▮const b = 1', "storage.type"],
  ['type T = int\nprompt p() -> [▮T] """x"""', "entity.name.type", "type"],
  ['prompt p() -> "a" | ▮int { retries: 1 } "x"', "support.type"],
  ['prompt p() -> { a: int } { ▮retries: 1 } "x"', "variable.other.property"],
  ["type T = {\n  a?: ▮text,\n}\nconst b = 1", "support.type"],
  ['type T = "a"\n  | ▮int\nconst b = 1', "support.type"],
  ["type T = int\n▮const b = 1", "storage.type"],
  ["input ▮a: [int] = [1]", "variable", "variable"],
  ["input a: [int] = [▮1]", "constant.numeric"],
  ['use tool { a as b } ▮from "./a.ts"', "keyword.control.import"],
  ["▮budget { calls: 1 }", "storage.type"],
  [inMain("1 | generate(▮it)"), "variable.language", "variable"],
  [inMain("1 | ▮score(score)"), "support.function.stage", "function"],
  [inMain("1 | each { ▮part => part }"), "variable.parameter", "variable"],
  [inMain("let ▮input = 1 return input"), "variable.other", "variable"],
  [inMain("let letter = 1 return ▮letter"), "variable.other", "variable"],
  [inMain("{ ▮if: 1 }.if"), "variable.other.property"],
  [inMain("▮if true then 1 else 2 # why"), "keyword.control"],
  [inMain("1 ▮# why"), "comment"],
  ['test "t" {\n  ▮stub p(a) = 1\n}', "keyword.control.test"],
  ['test "t" { given a = {} ▮expect (a) }', "keyword.control.test"],
])("%j is %s", async (marked, scope, semanticType) => {
  expect(scopesOf(marked.replace("▮", ""))[marked.indexOf("▮")]).toMatch(new RegExp(`^${scope}`));
  expect(await semanticTypeAt(marked)).toBe(semanticType);
});

test.each(Object.keys(STAGES))("the stage %s is known to the grammar", (stage) => {
  expect(scopesOf(`a | ${stage}`)[4]).toBe("support.function.stage.thicket");
});

test.each(SHIPPED)("the grammar and the lexer agree on what is text in $path", ({ text }) => {
  const scopes = scopesOf(text);
  const { tokens, comments } = lex(text);
  for (const { startOffset, tokenType, image } of tokens) {
    const isText = scopes[startOffset].startsWith("string");
    expect(isText, `${image} at ${startOffset}`).toBe(tokenType.name.includes("String"));
  }
  for (const { start } of comments) expect(scopes[start]).toMatch(/^comment/);
});

const wholeFiles = Object.values(readJson("snippets")).filter(({ description }) =>
  description.startsWith("A whole file"),
);

test.each(wholeFiles)("the snippet $prefix is a sound, tidy program", async ({ body }) => {
  const filled = body.join("\n").replace(/(?<!\\)\$\{\d:([^}]*)\}/g, "$1");
  const text = `${filled.replaceAll("\\$", "$").replaceAll("\t", "  ")}\n`;
  expect(format(text)).toEqual({ text });
  const editor = await edit(text);
  await expect.poll(() => editor.problems(), SOON).toEqual([]);
});
