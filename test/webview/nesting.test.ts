import { expect, test } from "vitest";
import { nest } from "../../webview/plan/nesting.js";
import { PLAN } from "./plan.js";

const namesOf = (rows) => rows.map((row) => row.map(({ step }) => step.site.id));

test("independent steps share a row, and a block holds its own rows", () => {
  const { rows } = nest(PLAN.steps);
  expect(namesOf(rows)).toEqual([["each"], ["refine", "score"], ["aggregate"]]);
  expect(namesOf(rows[0][0].rows)).toEqual([["generate"], ["keep"]]);
});

test("a flow out of a block starts at the block", () => {
  expect(nest(PLAN.steps).flows.map(({ from, to }) => `${from} > ${to}`)).toEqual([
    "generate > keep",
    "each > refine",
    "each > score",
    "each > aggregate",
    "refine > aggregate",
  ]);
});
