import type { InlayHint, Range } from "vscode-languageserver";
import type { Plan, PlanStep } from "../../protocol/plan.js";
import { count } from "../../protocol/text.js";
import { toRange } from "../checked-file.js";

/** After each stage, the most thoughts that it gives and calls that it makes, over a whole run. */
export function inlayHints(plan: Plan, range: Range): InlayHint[] {
  return plan.steps.flatMap((step) => {
    const { place } = step.site;
    const position = toRange(place).end;
    const isInSight = range.start.line <= position.line && position.line <= range.end.line;
    if (place.file !== plan.file || !isInSight) return [];
    return { position, label: labelOf(step), tooltip: tooltipOf(step), paddingLeft: true };
  });
}

function labelOf({ thoughts, calls, missingBound }: PlanStep): string {
  if (missingBound) return `no bound: ${missingBound}`;
  if (calls === 0) return bound(thoughts, "thought");
  if (thoughts === 0) return bound(calls, "call");
  return `${bound(thoughts, "thought")}, ${bound(calls, "call")}`;
}

function bound(most: number | null, noun: string): string {
  return most === null ? `? ${noun}s` : `≤ ${count(most, noun)}`;
}

function tooltipOf({ thoughts, calls, rounds }: PlanStep): string {
  if (thoughts === null || calls === null) {
    return "An unknown bound before or in this stage leaves this open.";
  }
  const waits = rounds ? ` in ${count(rounds, "round")}` : "";
  return (
    `Over a whole run, this gives at most ${count(thoughts, "thought")} and makes at most ` +
    `${count(calls, "call")}${waits}, counting every retry and no shared or cached reply.`
  );
}
