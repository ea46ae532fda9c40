// Until the language can plan, no file has a plan.
import type { Analysis, Finding } from "../language/analysis.js";
import type { Plan } from "../protocol/plan.js";

export const planOf = (_program: Analysis, _options: object): Plan | null => null;
export const budgetWarnings = (_program: Analysis, _plan: Plan): Finding[] => [];
export const budgetOf = (_program: Analysis) => ({});
