import type * as Ast from "../../language/ast.js";
import { walk } from "../../language/walk.js";
import { fork, type Context } from "../context.js";

const answers = new WeakMap<Ast.Expression, boolean>();

/** Whether an expression could start something slow, and so is worth a line of its own. */
export function mayWait(expression: Ast.Expression): boolean {
  let found = answers.get(expression);
  if (found !== undefined) return found;
  found = false;
  walk(expression, (node) => {
    found ||= node.kind === "pipe" || node.kind === "call";
    return !found;
  });
  answers.set(expression, found);
  return found;
}

/**
 * Evaluates every item, at once if asked. Then all are waited for and the first failure in source
 * order is thrown, so that neither the error nor the trail depends on which ended first.
 */
export async function together<Item, Result>(
  items: readonly Item[],
  isConcurrent: boolean,
  context: Context,
  evaluate: (item: Item, context: Context, position: number) => Promise<Result>,
): Promise<Result[]> {
  if (!isConcurrent || items.length < 2) {
    const results: Result[] = [];
    for (const item of items) results.push(await evaluate(item, context, results.length));
    return results;
  }

  const lines = items.map((item) => ({ item, own: fork(context) }));
  const outcomes = await Promise.allSettled(
    lines.map(({ item, own }, position) => evaluate(item, own, position)),
  );
  for (const { own } of lines) context.trail.absorb(own.trail);
  return outcomes.map((outcome) => {
    if (outcome.status === "rejected") throw outcome.reason;
    return outcome.value;
  });
}
