// How a run's end reads in a terminal.
import { STARTER } from "../../models/embedded/catalogue.js";
import { showBytes } from "../../protocol/bytes.js";
import type { RunEnded } from "../../protocol/events.js";
import type { Graph } from "../../protocol/graph.js";
import type { Stats, Status } from "../../protocol/report.js";
import { count, showDollars, showDuration, showScore, withCommas } from "../../protocol/text.js";
import { isRecord, showValue, type Json } from "../../protocol/values.js";
import { NO_MODEL } from "../../runner/no-model.js";
import { shortPath } from "../../runner/report.js";
import { inert, type Colors } from "./output.js";
import { showProblem, type Problem } from "./problems.js";

const ENDINGS: Record<Status, { words: string; paint: "green" | "yellow" | "red" }> = {
  done: { words: "Done in", paint: "green" },
  unsolved: { words: "Unsolved after", paint: "yellow" },
  budget: { words: "Budget spent after", paint: "yellow" },
  waiting: { words: "Waiting for a person after", paint: "yellow" },
  cancelled: { words: "Stopped after", paint: "yellow" },
  failed: { words: "Failed after", paint: "red" },
};

export const HOW_TO_CHOOSE_A_MODEL = `${NO_MODEL} Add one of these, or set THICKET_MODEL:

  --model ${STARTER.id}
        The starter: no key and no server, and a ${showBytes(STARTER.bytes)} download the first time.
        ${STARTER.note}
  --model PROVIDER/NAME
        A provider's model, with its key in the environment, such as OPENAI_API_KEY.
  --base-url URL --model NAME
        Any OpenAI-compatible server, with THICKET_API_KEY if it needs a key.
  --model dry
        Invented replies at no cost, to try the wiring.`;

/** Text as it is; all else as JSON, spread over lines where it is long. */
export function showResults(results: { value: Json }[]): string {
  const shown = results.map(({ value }) => inert(showResult(value)));
  return shown.join(shown.some((text) => text.includes("\n")) ? "\n\n" : "\n");
}

function showResult(value: Json): string {
  const compact = showValue(value);
  const isNested = isRecord(value) || (Array.isArray(value) && !value.every(Number.isFinite));
  return isNested && compact.length > 100 ? JSON.stringify(value, null, 2) : compact;
}

/** Warnings, why the run ended as it did, and what it cost. */
export function showSummary(graph: Graph, ended: RunEnded, colors: Colors): string {
  const { error, errorPlace, status } = ended;
  // An error may quote the warning that explains it.
  const problems: Problem[] = graph.warnings
    .filter(({ message }) => !error?.includes(message))
    .map((warning) => ({ ...warning, severity: "warning" }));
  if (error !== undefined && status !== "waiting" && status !== "cancelled") {
    const severity = status === "failed" ? "error" : "warning";
    problems.push({ severity, message: error, place: errorPlace });
  }
  const lines = problems.map((problem) => showProblem(problem, colors, graph.header?.sources));

  const { words, paint } = ENDINGS[status];
  const ending = colors[paint](colors.bold(`${words} ${showDuration(ended.stats.ms)}`));
  lines.push([ending, ...describeScores(ended), ...describeCost(ended.stats, graph)].join(" · "));
  if (graph.invented) lines.push(colors.yellow("Dry run: no model wrote these replies."));
  return lines.join("\n");
}

function describeScores({ result }: RunEnded): string[] {
  const score = result[0]?.score ?? null;
  const first = score === null ? [] : [`score ${showScore(score)}`];
  if (result.length <= 1) return first;
  return [[count(result.length, "result"), ...first].join(", the first with ")];
}

export function describeCost(stats: Stats, { invented, totals }: Graph): string[] {
  const { thoughts, calls, cached, rounds, tokens, usd } = stats;
  if (calls === 0) return [count(thoughts, "thought"), "no calls"];
  const reused = cached === calls ? "all" : withCommas(cached);
  const work = [
    count(thoughts, "thought"),
    `${count(calls, "call")}${cached > 0 ? ` (${reused} reused)` : ""} in ${count(rounds, "round")}`,
  ];
  if (invented) return work;
  if (cached === calls) return [...work, "nothing spent"];
  const spent = `${totals.estimated ? "about " : ""}${count(tokens, "token")}`;
  return [...work, spent, usd === null ? "price unknown" : showDollars(usd)];
}

/** The questions that a run waits on, and the command that goes on from it. */
export function showNextStep(graph: Graph, path: string | null, colors: Colors): string {
  const status = graph.ended?.status;
  const questions = [...graph.effects.values()]
    .filter(({ kind, outcome }) => status === "waiting" && kind === "ask" && !outcome)
    .map(({ args }) => `${colors.cyan("?")} ${inert(showValue(args[0] ?? ""))}`);
  if (path === null) return questions.join("\n");

  const run = quoted(inert(shortPath(path)));
  const answers = ' --answer "…"'.repeat(questions.length);
  const isInterrupted = status === undefined || status === "waiting" || status === "cancelled";
  const saved =
    status === "budget" ? `Raise the budget and run it again to go on.\nSaved` : "Saved";
  const step = isInterrupted ? `To go on: thicket resume ${run}${answers}` : `${saved} as ${run}`;
  return [...questions, colors.dim(step)].join("\n");
}

function quoted(path: string): string {
  return /^[\p{L}\d_./\\:-]+$/u.test(path) ? path : `"${path}"`;
}
