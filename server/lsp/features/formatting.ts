import type { TextEdit } from "vscode-languageserver";
import type { CheckedFile } from "../checked-file.js";

/** A file that doesn't parse is left alone; its diagnostics say why. */
export async function formatting(file: CheckedFile): Promise<TextEdit[] | null> {
  const { format } = await import("../../language/format/format.js");
  const { text } = file.module;
  const result = format(text);
  if ("problems" in result) return null;
  if (result.text === text) return [];
  return [file.toTextEdit({ span: { start: 0, end: text.length }, text: result.text })];
}
