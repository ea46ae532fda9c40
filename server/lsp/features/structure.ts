// The outline and folding. Both need only the syntax tree.
import { FoldingRangeKind, SymbolKind } from "vscode-languageserver";
import type { DocumentSymbol, FoldingRange } from "vscode-languageserver";
import type * as Ast from "../../language/ast.js";
import { childrenOf, walk } from "../../language/walk.js";
import type { CheckedFile } from "../checked-file.js";

const SYMBOL_KINDS: Partial<Record<Ast.Node["kind"], SymbolKind>> = {
  input: SymbolKind.Field,
  param: SymbolKind.Property,
  const: SymbolKind.Constant,
  type: SymbolKind.Interface,
  model: SymbolKind.Object,
  prompt: SymbolKind.String,
  topology: SymbolKind.Function,
  test: SymbolKind.Event,
  let: SymbolKind.Variable,
};

export function outline(
  file: CheckedFile,
  parent: Ast.Node = file.module.syntax,
): DocumentSymbol[] {
  return childrenOf(parent).flatMap((node) => {
    const children = outline(file, node);
    const kind = SYMBOL_KINDS[node.kind];
    const name = node.kind === "test" ? node.title : "name" in node ? node.name : undefined;
    if (!kind || !name?.text.trim()) return children;
    const range = file.rangeOf(node);
    return {
      name: name.text,
      detail: node.kind,
      kind,
      range,
      selectionRange: file.rangeOf(name),
      children,
    };
  });
}

const BRACKETED = new Set<Ast.Node["kind"]>([
  "block",
  "record",
  "record-type",
  "list",
  "comprehension",
  "string",
  "call",
  "test",
  "use",
]);

export function folds(file: CheckedFile): FoldingRange[] {
  const byStart = new Map<number, FoldingRange>();
  const add = (startLine: number, endLine: number, kind?: string) => {
    if (endLine > startLine && !byStart.has(startLine)) {
      byStart.set(startLine, { startLine, endLine, kind });
    }
  };

  walk(file.module.syntax, (node) => {
    if (!BRACKETED.has(node.kind) && node.kind !== "let") return;
    const { start, end } = file.rangeOf(node);
    // A closing bracket's line stays in sight.
    add(start.line, node.kind === "let" ? end.line : end.line - 1);
  });

  const { text, syntax } = file.module;
  let run = { first: 0, last: -2 };
  for (const comment of syntax.comments) {
    const { line, character } = file.rangeOf(comment).start;
    if (text.slice(comment.start - character, comment.start).trim() !== "") continue;
    if (line > run.last + 1) add(run.first, run.last, FoldingRangeKind.Comment);
    run = { first: line > run.last + 1 ? line : run.first, last: line };
  }
  add(run.first, run.last, FoldingRangeKind.Comment);
  return [...byStart.values()].sort((a, b) => a.startLine - b.startLine);
}
