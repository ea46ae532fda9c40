import { explainDrop } from "../../protocol/explain.js";
import type { Graph, ThoughtNode } from "../../protocol/graph.js";
import { pathToAnswer, scoreOf, stateOf } from "../../protocol/queries.js";
import { count, excerpt, showScore } from "../../protocol/text.js";
import { showValue } from "../../protocol/values.js";
import { inert, type Colors } from "./output.js";

const MOST_THOUGHTS = 500;
const DEEPEST_INDENT = 16;

/** A line for each thought, under the last of its parents. A star marks the path to the answer. */
export function showOutline(graph: Graph, colors: Colors): string {
  const onPath = pathToAnswer(graph);
  const roots = [...graph.thoughts.values()].filter(({ parents }) => parents.length === 0);
  const pending = roots.map((node) => ({ node, depth: 0 })).reverse();
  const lines: string[] = [];
  for (let next = pending.pop(); next && lines.length < MOST_THOUGHTS; next = pending.pop()) {
    const { node, depth } = next;
    const indent = "  ".repeat(Math.min(depth, DEEPEST_INDENT));
    lines.push(indent + showThought(graph, node, onPath.has(node.id), colors));
    for (const child of listedUnder(graph, node).reverse()) {
      pending.push({ node: child, depth: depth + 1 });
    }
  }
  const rest = graph.thoughts.size - lines.length;
  if (rest > 0) lines.push(`… and ${count(rest, "more thought")}; --html and --json hold them all`);
  return lines.join("\n");
}

function listedUnder({ sites, thoughts }: Graph, parent: ThoughtNode): ThoughtNode[] {
  const lineOf = (node: ThoughtNode) => sites.get(node.site)?.place.start.line ?? 0;
  return [...new Set(parent.children)]
    .flatMap((id) => thoughts.get(id) ?? [])
    .filter(({ parents }) => parents.at(-1) === parent.id)
    .sort((a, b) => lineOf(a) - lineOf(b) || a.number - b.number);
}

function showThought(graph: Graph, node: ThoughtNode, isOnPath: boolean, colors: Colors): string {
  if (node.error !== undefined) return colors.red(`! failed: ${inert(excerpt(node.error, 100))}`);
  const score = scoreOf(node);
  const drop = stateOf(graph, node) === "dropped" ? node.drops[0] : undefined;
  const notes = [
    node.role,
    node.parents.length > 1 && `merges ${node.parents.length}`,
    score !== null && `score ${showScore(score)}`,
    drop && explainDrop(graph, drop),
  ].filter(Boolean);
  const text = inert(excerpt(showValue(node.value), 70)) || '""';
  const aside = notes.length > 0 ? colors.dim(`  (${inert(notes.join("; "))})`) : "";
  if (isOnPath) return `${colors.green("*")} ${colors.bold(text)}${aside}`;
  return `${drop ? "x" : "-"} ${text}${aside}`;
}
