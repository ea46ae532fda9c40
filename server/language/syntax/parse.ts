// Text to a syntax tree. Any text has one; what is wrong with it comes back beside the tree.
import type { CstNode } from "chevrotain";
import { count } from "../../protocol/text.js";
import type { BinaryExpression, Expression, Node, SourceFile, Span } from "../ast.js";
import { childrenOf } from "../walk.js";
import { missingAt, nodes } from "./cst.js";
import { Grammar } from "./grammar.js";
import { lex } from "./lexer.js";
import { LimitPassed, LIMITS, syntaxProblem, type Problem } from "./problems.js";
import { toDeclaration } from "./to-declaration.js";
import { expression } from "./to-expression.js";

export type { Problem };

let grammar: Grammar | undefined;

export function parse(text: string): { syntax: SourceFile; problems: Problem[] } {
  const empty: SourceFile = {
    kind: "file",
    declarations: [],
    comments: [],
    start: 0,
    end: text.length,
  };
  const { root, problems } = read(text, "file", empty, (tree, comments) => ({
    ...empty,
    declarations: nodes(tree, "declaration").map(toDeclaration),
    comments,
  }));
  return { syntax: root, problems };
}

export function parseExpression(text: string): { expression: Expression; problems: Problem[] } {
  const { root, problems } = read<Expression>(text, "loneExpression", missingAt(0), (tree) =>
    expression(tree),
  );
  return { expression: root, problems };
}

function read<Root extends Node>(
  text: string,
  rule: "file" | "loneExpression",
  pastLimit: Root,
  convert: (tree: CstNode, comments: Span[]) => Root,
): { root: Root; problems: Problem[] } {
  try {
    if (text.length > LIMITS.characters) {
      const most = count(LIMITS.characters, "character");
      throw new LimitPassed(
        0,
        `This source is longer than ${most}. Read data with \`file(path)\`.`,
      );
    }
    grammar ??= new Grammar();
    const lexed = lex(text);
    const { tree, problems } = grammar.read(grammar[rule], text, lexed);
    const root = convert(tree, lexed.comments);
    inspect(root, 0, problems);
    return { root, problems: problems.sort((a, b) => a.span.start - b.span.start) };
  } catch (error) {
    if (error instanceof LimitPassed) return { root: pastLimit, problems: [error.problem] };
    throw error;
  }
}

/** Finds what the grammar lets through but shows in the tree. */
function inspect(node: Node, depth: number, problems: Problem[]): void {
  if (depth > LIMITS.height) {
    const message = `This has more than ${LIMITS.height} stages or operators in a row.`;
    throw new LimitPassed(
      node.start,
      `${message} Give some parts names with \`let\` or \`const\`.`,
    );
  }
  if (node.kind === "literal" && node.value === Infinity) {
    problems.push(syntaxProblem(node, "This number is too large."));
  }
  if (isOrdering(node) && isOrdering(node.left) && !isOrdering(node.left.left)) {
    problems.push(syntaxProblem(node, "Comparisons don't chain. Write `a < b and b < c`."));
  }
  for (const child of childrenOf(node)) inspect(child, depth + 1, problems);
}

function isOrdering(node: Node): node is BinaryExpression {
  return node.kind === "binary" && /^[<>]/.test(node.operator);
}
