import fc from "fast-check";
import { expect, test } from "vitest";
import { fits, toJsonSchema } from "../../server/language/types.js";
import { dryModel } from "../../server/models/dry.js";
import { ask } from "./support.js";

const { type: anyType } = fc.letrec((tie) => ({
  type: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom("text", "number", "int", "bool", "any").map((kind) => ({ kind })),
    fc.constantFrom("sure", 7, true, null).map((value) => ({ kind: "literal", value })),
    fc
      .array(tie("type"), { minLength: 2, maxLength: 3 })
      .map((members) => ({ kind: "union", members })),
    tie("type").map((item) => ({ kind: "list", item })),
    tie("type").map((value) => ({ kind: "map", value })),
    fc.array(fc.tuple(tie("type"), fc.boolean()), { maxLength: 3 }).map((fields) => ({
      kind: "record",
      fields: fields.map(([type, isOptional], index) => ({ name: `f${index}`, type, isOptional })),
    })),
  ),
}));

const textsFor = async (asking) => (await ask(dryModel, asking).replies).map(({ text }) => text);

test("its replies fit any type", async () => {
  const property = fc.asyncProperty(anyType, fc.nat(), async (item, seed) => {
    const type = { kind: "list", item };
    const [text] = await textsFor({ expects: toJsonSchema(type), seeds: [seed] });
    expect(fits(JSON.parse(text), type)).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("its replies vary with the seed, and with nothing else", async () => {
  const texts = await textsFor({ n: 20 });
  expect(new Set(texts).size).toBe(20);
  expect(await textsFor({ n: 20 })).toEqual(texts);
});

test("its whole numbers serve as ballots", async () => {
  const ballots = await textsFor({ n: 30, expects: { type: "integer" } });
  expect(new Set(ballots)).toEqual(new Set(["1", "2"]));
});

test("its replies are marked as invented, and cost nothing", async () => {
  const { replies, sent } = ask(dryModel);
  expect(await replies).toMatchObject([{ invented: true, usd: 0 }]);
  expect(sent).toEqual([]);
});
