import fc from "fast-check";
import { expect, test } from "vitest";
import { CURSOR, edit } from "../support/language-client.js";
import { damaged, rounds } from "../support/sources.js";

const FEATURES = [
  ...["completion", "signatureHelp", "hover", "definition", "documentHighlight", "documentSymbol"],
  ...["foldingRange", "semanticTokens/full", "codeAction", "inlayHint", "codeLens", "formatting"],
];

test("every feature answers anywhere in a damaged file", { timeout: 0 }, async () => {
  const editor = await edit("");
  const range = { start: { line: 0, character: 0 }, end: { line: 999, character: 0 } };
  const answers = async (text, position) => {
    const at = position % (text.length + 1);
    await editor.change("a.got", text.slice(0, at) + CURSOR + text.slice(at));
    await expect(
      Promise.all(FEATURES.map((name) => editor.ask(name, { range }))),
    ).resolves.toBeDefined();
  };
  await fc.assert(fc.asyncProperty(damaged, fc.noBias(fc.nat(999_983)), answers), rounds(40));
});
