// What a request cost, and each sample's share of that.
import type { ModelRequest, Reply, Usage } from "../../protocol/calls.js";
import { isRecord, type Json, type JsonRecord } from "../../protocol/values.js";
import type { Tariff } from "../prices.js";
import { estimateInput, estimateTokens, promptText } from "../tokens.js";
import { lengthOf, type Choice } from "./completion.js";

export type Bill = Pick<Reply, "usage" | "usd">;

export function billOf(
  report: JsonRecord | undefined,
  request: ModelRequest,
  choices: Choice[],
  tariff: Tariff | undefined,
): Bill {
  const usage = reportedUsage(report ?? {}) ?? estimatedUsage(request, choices);
  const reported = tariff?.isUsers ? undefined : amount(report?.cost);
  return { usage, usd: reported ?? tariff?.charge(usage) ?? null };
}

/** The prompt is shared evenly, and the output by length. The shares add up to the whole. */
export function shareOut({ usage, usd }: Bill, choices: Choice[]): Bill[] {
  const evenly = choices.map(() => 1);
  const inputs = apportion(usage.input, evenly);
  const cached = apportion(usage.cachedInput ?? 0, evenly);
  const outputs = apportion(
    usage.output,
    choices.map((choice) => lengthOf(choice) + 1),
  );
  const tokens = usage.input + usage.output;
  return choices.map((_, at) => {
    const share = { ...usage, input: inputs[at] ?? 0, output: outputs[at] ?? 0 };
    if (usage.cachedInput) share.cachedInput = Math.min(cached[at] ?? 0, share.input);
    const part = tokens > 0 ? (share.input + share.output) / tokens : 1 / choices.length;
    return { usage: share, usd: usd === null ? null : usd * part };
  });
}

/** Whether the server read fewer tokens than the prompt has words, as Ollama does when it cuts one. */
export function wasPromptCut(request: ModelRequest, { input, estimated }: Usage): boolean {
  const estimate = estimateInput(request);
  if (estimated || estimate < 2000 || input < 256 || input > estimate * 0.7) return false;
  const words = promptText(request).match(/\p{Script=Han}{1,4}|[\p{L}\p{M}]+|\d+/gu) ?? [];
  return input < words.length;
}

function reportedUsage(report: JsonRecord): Usage | undefined {
  const input = amount(report.prompt_tokens);
  const completion = amount(report.completion_tokens);
  // No prompt has no tokens: zeros stand for a count that was not made.
  if (!input || completion === undefined) return undefined;
  // Gemini counts thinking only in the total.
  const output = Math.max(completion, (amount(report.total_tokens) ?? 0) - input);
  const details = isRecord(report.prompt_tokens_details) ? report.prompt_tokens_details : {};
  const cached = amount(details.cached_tokens) ?? amount(report.prompt_cache_hit_tokens);
  return cached ? { input, output, cachedInput: Math.min(cached, input) } : { input, output };
}

function estimatedUsage(request: ModelRequest, choices: Choice[]): Usage {
  const outputs = choices.map(({ content, reasoning, ending }) =>
    ending === "length"
      ? request.maxTokens
      : Math.min(estimateTokens(content + reasoning), request.maxTokens),
  );
  return { input: estimateInput(request), output: sum(outputs), estimated: true };
}

function apportion(whole: number, weights: number[]): number[] {
  const total = sum(weights);
  let weightSoFar = 0;
  let given = 0;
  return weights.map((weight) => {
    weightSoFar += weight;
    const share = Math.round((whole * weightSoFar) / total) - given;
    given += share;
    return share;
  });
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

function amount(value: Json | undefined): number | undefined {
  return typeof value === "number" && value >= 0 ? value : undefined;
}
