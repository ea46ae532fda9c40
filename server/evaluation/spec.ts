import type { ModelSettings, RunSpec } from "../protocol/run-messages.js";

type Shared =
  | "sources"
  | "seed"
  | "budget"
  | "fresh"
  | "offline"
  | "thrifty"
  | "store"
  | "storeMegabytes"
  | "save";

/**
 * What to evaluate, as plain data. Values are still as they were typed, because what they mean
 * depends on the types in each file.
 */
export interface EvaluationSpec extends Omit<ModelSettings, "model">, Pick<RunSpec, Shared> {
  files: string[];
  data: string;
  models?: string[];
  /** The column for an input, where it isn't the one of the same name. */
  map?: Record<string, string>;
  /** Inputs that are the same for every row. */
  inputs?: Record<string, string>;
  params?: Record<string, string>;
  /** For each param, its values with commas between. */
  vary?: Record<string, string>;
  expected?: string;
  grade?: string;
  rows?: string;
  repeats?: number;
  /** Caps on what the whole evaluation newly draws. */
  maxCalls?: number;
  maxUsd?: number;
}
