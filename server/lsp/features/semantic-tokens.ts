// Colours names by what they stand for, which the TextMate grammar can only guess.
import { SemanticTokensBuilder, type SemanticTokens } from "vscode-languageserver";
import type { BindingKind } from "../../language/analysis.js";
import type { CheckedFile } from "../checked-file.js";

export const LEGEND = {
  tokenTypes: ["type", "function", "parameter", "variable"],
  tokenModifiers: ["declaration", "readonly", "defaultLibrary"],
};

const DECLARATION = 1;
const READONLY = 2;
const DEFAULT_LIBRARY = 4;

const STYLES: Record<BindingKind, [type: string, modifiers: number] | undefined> = {
  input: ["variable", READONLY],
  param: ["variable", READONLY],
  const: ["variable", READONLY],
  model: ["variable", READONLY],
  type: ["type", 0],
  prompt: ["function", 0],
  topology: ["function", 0],
  function: ["function", 0],
  tool: ["function", 0],
  builtin: ["function", DEFAULT_LIBRARY],
  stage: ["function", DEFAULT_LIBRARY],
  parameter: ["parameter", 0],
  local: ["variable", 0],
  implicit: ["variable", DEFAULT_LIBRARY],
  unknown: undefined,
};

export function semanticTokens(file: CheckedFile): SemanticTokens {
  const builder = new SemanticTokensBuilder();
  let covered = 0;
  const inOrder = file.module.references.toSorted((a, b) => a.span.start - b.span.start);
  for (const { span, binding, isDeclaration } of inOrder) {
    const style = STYLES[binding.kind];
    if (!style || span.start < covered) continue;
    covered = span.end;
    const { line, character } = file.rangeOf(span).start;
    const modifiers = style[1] | (isDeclaration ? DECLARATION : 0);
    builder.push(
      line,
      character,
      span.end - span.start,
      LEGEND.tokenTypes.indexOf(style[0]),
      modifiers,
    );
  }
  return { data: builder.build().data };
}
