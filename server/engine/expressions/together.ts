import type * as Ast from "../../language/ast.js";
import { walk } from "../../language/walk.js";
import { fork, type Context } from "../context.js";
import { areKnown, neverThrowing, type Eventually } from "../eventually.js";

type Evaluation<Item, Result> = (item: Item, context: Context, at: number) => Eventually<Result>;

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
export function together<Item, Result>(
  items: readonly Item[],
  isConcurrent: boolean,
  context: Context,
  evaluate: Evaluation<Item, Result>,
): Eventually<Result[]> {
  if (!isConcurrent || items.length < 2) return inTurn(items, context, evaluate, []);

  const lines = items.map((item) => ({ item, own: fork(context) }));
  const results = lines.map(({ item, own }, at) => neverThrowing(() => evaluate(item, own, at)));
  const absorbTrails = () => lines.forEach(({ own }) => context.trail.absorb(own.trail));
  if (areKnown(results)) {
    absorbTrails();
    return results;
  }
  return Promise.allSettled(results).then((outcomes) => {
    absorbTrails();
    return outcomes.map((outcome) => {
      if (outcome.status === "rejected") throw outcome.reason;
      return outcome.value;
    });
  });
}

/** Evaluates the items that have no result yet, each once the one before has given its own. */
function inTurn<Item, Result>(
  items: readonly Item[],
  context: Context,
  evaluate: Evaluation<Item, Result>,
  results: Result[],
): Eventually<Result[]> {
  for (let at = results.length; at < items.length; at++) {
    const result = evaluate(items[at] as Item, context, at);
    if (result instanceof Promise) {
      return result.then((arrived) => {
        results.push(arrived);
        return inTurn(items, context, evaluate, results);
      });
    }
    results.push(result);
  }
  return results;
}
