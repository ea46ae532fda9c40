import { expect, test } from "vitest";
import { costWarning } from "../../../client/runs/cost-warning.js";

function warning({ calls = 100, usd = 4, budget = {}, model = "openai/gpt-4o" } = {}) {
  const steps = calls === null ? [{ missingBound: "branch needs max:" }] : [];
  const plan = { cost: { calls }, steps };
  return costWarning({ file: "/a.tot", plan, estimate: { usd }, budget }, { model }, 1);
}

test("a run that could pass the limit is asked about", () => {
  expect(warning()).toBe("a.tot could cost about $4.00, in up to 100 calls.");
  expect(warning({ usd: 0.9 })).toBeUndefined();
});

test("the file's own budget counts", () => {
  expect(warning({ budget: { usd: 1 } })).toBeUndefined();
  expect(warning({ budget: { calls: 20 } })).toBeUndefined();
  expect(warning({ budget: { calls: 50 } })).toBe(
    "a.tot could cost about $2.00, in up to 50 calls.",
  );
});

test("an unknown bound matters only on a model that is paid for", () => {
  const unbounded = { calls: null, usd: null };
  expect(warning(unbounded)).toContain("branch needs max:");
  for (const model of ["dry", "ollama/llama3", "local/a.gguf"]) {
    expect(warning({ ...unbounded, model })).toBeUndefined();
  }
});
