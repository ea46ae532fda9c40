// Expressions. Parts that do not depend on one another are evaluated at once.
import type * as Ast from "../../language/ast.js";
import { limitText } from "../../language/limits.js";
import { applyBinary, describe, negate, readField, readIndex } from "../../language/operators.js";
import { showValue, type Json } from "../../protocol/values.js";
import { evaluateCall } from "../calls/call.js";
import { derive, type Context } from "../context.js";
import { LocalFailure } from "../errors.js";
import { evaluatePipe } from "../stages/pipe.js";
import { readThoughts } from "../thoughts/reading.js";
import { Thoughts } from "../thoughts/thoughts.js";
import { lookUp } from "./names.js";
import { Binding, Callable, type Value } from "./scope.js";
import { mayWait, together } from "./together.js";

export async function evaluate(node: Ast.Expression, context: Context): Promise<Value> {
  try {
    const value = evaluateNode(node, context);
    return value instanceof Promise ? await value : value;
  } catch (error) {
    const failure = LocalFailure.from(error);
    failure.place ??= context.scope.module.placeOf(node);
    throw failure;
  }
}

/** Evaluates, and reads thoughts as their values. */
export async function read(node: Ast.Expression, context: Context): Promise<Json> {
  const value = await readOrCallable(node, context);
  if (!(value instanceof Callable)) return value;
  const place = context.scope.module.placeOf(node);
  throw new LocalFailure(`${value.name} is not a value: call it, as in f(x).`, "other", place);
}

export async function readOrCallable(
  node: Ast.Expression,
  context: Context,
): Promise<Json | Callable> {
  const value = await evaluate(node, context);
  if (!(value instanceof Thoughts)) return value;
  const isNamed = node.kind === "name";
  return readThoughts(value, isNamed ? `"${node.text}"` : "The pipeline", context.trail);
}

export function readAll(nodes: Ast.Expression[], context: Context): Promise<Json[]> {
  return together(nodes, nodes.some(mayWait), context, read);
}

export async function holds(node: Ast.Expression, context: Context): Promise<boolean> {
  const value = await read(node, context);
  if (typeof value === "boolean") return value;
  const place = context.scope.module.placeOf(node);
  throw new LocalFailure(`Expected true or false, but found ${describe(value)}.`, "other", place);
}

/** A string's parts in order, the interpolated ones as their values. */
export async function readParts(node: Ast.StringExpression, context: Context): Promise<Json[]> {
  const holes = node.parts.filter((part) => typeof part !== "string");
  const values = (await readAll(holes, context)).reverse();
  return node.parts.map((part) => (typeof part === "string" ? part : (values.pop() ?? null)));
}

function evaluateNode(node: Ast.Expression, context: Context): Value | Promise<Value> {
  switch (node.kind) {
    case "literal":
      return node.value;
    case "name":
      return lookUp(node.text, context);
    case "string":
      return readParts(node, context).then(joinParts);
    case "list":
      return readAll(node.items, context);
    case "record":
      return evaluateRecord(node, context);
    case "comprehension":
      return evaluateComprehension(node, context);
    case "parenthesized":
      return evaluate(node.inner, context);
    case "if":
      return evaluateIf(node, context);
    case "unary":
      if (node.operator === "-") return read(node.operand, context).then(negate);
      return holds(node.operand, context).then((value) => !value);
    case "binary":
      return evaluateBinary(node, context);
    case "field":
      return read(node.target, context).then((target) => readField(target, node.name.text));
    case "index":
      return readAll([node.target, node.index], context).then(([target = null, index = null]) =>
        readIndex(target, index),
      );
    case "call":
      return evaluateCall(node, node.args, context);
    case "pipe":
      return evaluatePipe(node, context);
    case "block":
      return new Callable("the block", { kind: "block", block: node, scope: context.scope });
    case "missing":
      throw new LocalFailure("An expression is missing here.");
  }
}

function joinParts(parts: Json[]): string {
  const texts = parts.map(showValue);
  limitText(texts.reduce((length, text) => length + text.length, 0));
  return texts.join("");
}

async function evaluateRecord({ fields }: Ast.RecordExpression, context: Context): Promise<Json> {
  const nodes = fields.map((field) => field.value);
  const values = await readAll(nodes, context);
  return Object.fromEntries(fields.map((field, at) => [field.name.text, values[at] ?? null]));
}

async function evaluateComprehension(node: Ast.Comprehension, context: Context): Promise<Json> {
  const { value, variable, condition } = node;
  const source = await read(node.source, context);
  if (!Array.isArray(source)) {
    throw new LocalFailure(`"for" needs a list, but found ${describe(source)}.`);
  }
  const isConcurrent = mayWait(value) || (condition !== undefined && mayWait(condition));
  const items = await together(source, isConcurrent, context, async (item, outer, at) => {
    if (!context.isInspecting) await context.run.activity.breathe();
    const scope = outer.scope.withName(variable.text, Binding.of(item));
    const inner = derive(outer, { scope, iteration: `${outer.iteration}#${at}` });
    return !condition || (await holds(condition, inner)) ? read(value, inner) : undefined;
  });
  return items.filter((item) => item !== undefined);
}

async function evaluateIf(node: Ast.IfExpression, context: Context): Promise<Value> {
  const taken = (await holds(node.condition, context)) ? node.whenTrue : node.whenFalse;
  const value = await evaluate(taken, context);
  // How a name reads must not depend on which arm was taken.
  const isList = value instanceof Thoughts && context.run.program.listShaped.has(node);
  return isList ? value.readingAs(true) : value;
}

async function evaluateBinary(node: Ast.BinaryExpression, context: Context): Promise<Json> {
  const { operator, left, right } = node;
  if (operator === "and") return (await holds(left, context)) && holds(right, context);
  if (operator === "or") return (await holds(left, context)) || holds(right, context);

  const sides = [left, right];
  const [a = null, b = null] = await together(sides, mayWait(node), context, readOrCallable);
  if (!(a instanceof Callable || b instanceof Callable)) return applyBinary(operator, a, b);
  // `judge == null` is how a topology asks whether it was given one.
  if (operator === "==" || operator === "!=") return (a === b) === (operator === "==");
  throw new LocalFailure(`"${operator}" needs values, not a prompt, function or block.`);
}
