// The features that only read: hover, signature help, the outline, folding and semantic tokens.
import { describe, expect, test } from "vitest";
import { LEGEND } from "../../server/lsp/features/semantic-tokens.js";
import { edit } from "../support/language-client.js";

const PROGRAM = `use { errors } from "./lib.ts"
# What to sort.
input numbers: [number] = [2, 1]
type Sorted = { list: [number] }

# Sorts a list.
# - \`part\` is the list.
prompt order(part, tone = "calm") -> Sorted { retries: 0 } """
  Sort \${part}, \${tone}.
"""

topology main() {
  let all = numbers
    | generate(order(it), n: 5)
  let best = all | score(errors(it.list, numbers)) | keep(1)
  return best | with(all)
}

test "sorts" {
  expect len(results) > 0
}
`;
const files = { "lib.ts": "/** Counts slips. */\nexport function errors(made, source) {}" };

/** Opens the program with the cursor where ▮ stands in a piece of it. */
const at = (piece) =>
  edit(
    PROGRAM.replace(piece.replace("▮", ""), () => piece),
    { files },
  );

describe("hover", () => {
  test.each([
    ["= num▮bers", "numbers", ["input numbers: [number] = [2, 1]", "What to sort."]],
    ["or▮der(it)", "order", ['prompt order(part, tone = "calm") -> Sorted', "Sorts a list."]],
    ["gen▮erate", "generate", ["| generate(value, n: int = 1, role?: text)", "For each thought"]],
    ["▮n: 5", "n", ["n: int = 1", "How many children"]],
    ["with(a▮ll", "all", ["all: [{ list: [number] }]", "reads as **a list**"]],
    ["return be▮st", "best", ["best: { list: [number] }", "reads as **one value**"]],
    ["(i▮t.list", "it", ["it: { list: [number] }"]],
    ["it.li▮st", "list", ["list: [number]"]],
    ["err▮ors(it", "errors", ["function errors(made, source)", "Counts slips."]],
    ["le▮n(", "len", ["len(", "-> int"]],
    ["-> Sor▮ted", "Sorted", ["type Sorted = { list: [number] }"]],
    ["ret▮ries", "retries", ["retries: int = 1", "How often to ask again"]],
  ])("%s", async (piece, word, phrases) => {
    const editor = await at(piece);
    const { contents, range } = await editor.ask("hover");
    expect(editor.textAt(range)).toBe(word);
    for (const phrase of phrases) expect(contents.value).toContain(phrase);
  });

  test("says nothing of prose", async () => {
    expect(await (await at("So▮rt $")).ask("hover")).toBeNull();
  });
});

describe("signature help", () => {
  test.each([
    ["1 | generate(▮)", "| generate(«value», n: int = 1, role?: text)"],
    ["1 | generate(it, ▮", "| generate(value, «n: int = 1», role?: text)"],
    ['1 | generate(it, role: "a, b"▮)', "| generate(value, n: int = 1, «role?: text»)"],
    ["1 | generate(p(it, ▮), n: 2)", "p(a, «b: int = 1») -> text"],
    ["1 | generate(p(it)▮", "| generate(«value», n: int = 1, role?: text)"],
    ["1 | p(▮)", "| p(«b: int = 1») -> text"],
    ["1 | generate(it)▮", null],
    ["1 | repeat(max: 1) { ▮ }", null],
  ])("%s", async (line, expected) => {
    const editor = await edit(`prompt p(a, b: int = 1) ""\ntopology main() {\n  ${line}\n}`);
    const help = await editor.ask("signatureHelp");
    const { label, parameters } = help?.signatures[0] ?? {};
    const [start, end] = parameters?.[help.activeParameter].label ?? [];
    expect(help && `${label.slice(0, start)}«${label.slice(start, end)}»${label.slice(end)}`).toBe(
      expected,
    );
  });

  test("explains an argument by its line in the comment", async () => {
    const { signatures } = await (await at("order(▮it)")).ask("signatureHelp");
    expect(signatures[0].parameters[0].documentation.value).toBe("`part` is the list.");
  });
});

test("the outline lists declarations and their lets, but no name that is yet to be typed", async () => {
  const editor = await edit(`${PROGRAM}const`, { files });
  const shown = (symbols) =>
    symbols.flatMap(({ name, children }) => (children.length ? [name, shown(children)] : name));
  expect(shown(await editor.ask("documentSymbol"))).toEqual([
    ...["numbers", "Sorted", "order", "main", ["all", "best"], "sorts"],
  ]);
});

test("comments, prompts, blocks, lets and tests fold", async () => {
  const folds = await (await edit(PROGRAM, { files })).ask("foldingRange");
  expect(folds.map(({ startLine, endLine }) => `${startLine + 1}-${endLine + 1}`)).toEqual([
    ...["6-7", "8-9", "12-16", "13-14", "19-20"],
  ]);
});

test("semantic tokens go by what a name stands for", async () => {
  const text =
    'prompt p(len) "${len}"\ntopology main() { let keep = p | each { it => len(it) } return keep }';
  const editor = await edit(text);
  const { data } = await editor.ask("semanticTokens/full");
  const tokens = [];
  for (let at = 0, line = 0, column = 0; at < data.length; at += 5) {
    const [down, right, length, type, modifiers] = data.slice(at, at + 5);
    line += down;
    column = down === 0 ? column + right : right;
    const flags = LEGEND.tokenModifiers.filter((_, bit) => modifiers & (1 << bit));
    tokens.push(
      [
        text.split("\n")[line].slice(column, column + length),
        LEGEND.tokenTypes[type],
        ...flags,
      ].join(" "),
    );
  }
  expect(tokens).toEqual([
    "p function declaration",
    "len parameter declaration",
    "len parameter",
    "main function declaration",
    "keep variable declaration",
    "p function",
    "each function defaultLibrary",
    "it variable declaration",
    "len function defaultLibrary",
    "it variable",
    "keep variable",
  ]);
});
