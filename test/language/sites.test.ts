import { expect, test } from "vitest";
import { checked } from "./programs.js";

const PROGRAM = `
prompt say(x) "Say \${x}"
topology main() {
  let best = 1 | generate(say(it), n: 3) | score(len(it)) | keep(1, by: "lowest")
  return best | each { x => x | refine(say(it), max: 2) | unique | unique }
}`;

const idsOf = (program) => [...program.sites.values()].map(({ id }) => id);

function changedBy(from, to) {
  const before = idsOf(checked(PROGRAM));
  const after = [...checked(PROGRAM.replace(from, to)).sites.values()];
  return after.filter(({ id }) => !before.includes(id)).map(({ name }) => name);
}

test("ids are distinct, and do not drift, since stored samples are found by them", () => {
  const ids = idsOf(checked(PROGRAM));
  expect(new Set(ids).size).toBe(ids.length);
  expect(ids.join(" ")).toMatchInlineSnapshot(
    `"avrnybsw emdf528p dbmiuc9w j40ylg92 qp42hxix c6q3z7y2 btakpo79 6qgcpslg 3cxvlpmk epirr368 38y8khpe 38y8khpe-1"`,
  );
});

test.each([
  ["lines and comments", "generate(say(it), ", "generate( # why\n\n (say( it )),\n"],
  ["n", "n: 3", "n: 5"],
  ["max", "max: 2", "max: 9"],
  ["a prompt's words", "Say", "Tell"],
  ["how arguments are written", '1, by: "lowest"', 'by: "lowest", k: 1'],
])("%s changes no id", (_, from, to) => {
  expect(changedBy(from, to)).toEqual([]);
});

test("an edit changes only the id of the stage that it is in", () => {
  expect(changedBy('"lowest"', '"highest"')).toEqual(["keep"]);
  expect(changedBy("| unique |", "| where(true) | unique |")).toEqual(["where"]);
  expect(changedBy("score(len(it))", "score(-len(it))")).toEqual(["score"]);
});

test("neither the main file's name nor any folder counts", () => {
  const text = `use { f } from "./lib.got" ${PROGRAM}`;
  const lib = "topology f(x) { x | unique }";
  expect(idsOf(checked(text, { "a/lib.got": lib }, "a/one.tot"))).toEqual(
    idsOf(checked(text, { "b/c/lib.got": lib }, "b/c/two.got")),
  );
});

test("a site has a one-line label, its scope and its place", () => {
  const text =
    "topology main() {\n  let a = 1 | repeat(\n    max: 2, # why\n  ) { 1 }\n return a }";
  expect([...checked(text).sites.values()].at(-1)).toMatchObject({
    kind: "stage",
    label: "repeat(max: 2)",
    scope: ["main", "a"],
    place: { start: { line: 2, column: 15 }, end: { line: 4, column: 4 } },
  });
});
