import type { Plan, PlanStep } from "../../server/protocol/plan.js";
import { FILE, SITES } from "./log-writer.js";

function step(name: string, after: string[], more: Partial<PlanStep> = {}): PlanStep {
  const [model] = SITES;
  const site = SITES.find(({ id }) => id === name) ?? { ...model, id: name, name, label: name };
  return { site, after, thoughts: 3, calls: 0, rounds: 0, ...more };
}

/** A block of two steps, whose thoughts are merged with a refinement of themselves. */
export const PLAN: Plan = {
  file: FILE,
  entry: "main",
  class: "graph",
  steps: [
    step("each", []),
    step("generate", [], { within: "each", fanOut: 3, calls: 6, rounds: 2 }),
    step("keep", ["generate"], { within: "each" }),
    step("refine", ["keep"], { calls: null, missingBound: "refine needs max:" }),
    step("score", ["each"]),
    step("aggregate", ["each", "refine"]),
  ],
  cost: { calls: null, rounds: null, tokens: null },
};
