import {
  CodeActionKind,
  type CodeAction,
  type Range,
  type WorkspaceEdit,
} from "vscode-languageserver";
import { URI } from "vscode-uri";
import type { Finding, Fix } from "../../language/analysis.js";
import type { CheckedFile } from "../checked-file.js";
import { importEdit } from "../imports.js";
import { standardModules } from "../standard.js";
import { ownFindings, toDiagnostic } from "./diagnostics.js";

export function quickFixes(file: CheckedFile, range: Range, canRenameFiles: boolean): CodeAction[] {
  const start = file.offsetAt(range.start);
  const end = file.offsetAt(range.end);
  const inRange = ownFindings(file).filter(({ span }) => span.start <= end && start <= span.end);
  const mayRename = canRenameFiles && file.uri.startsWith("file:");
  return inRange.flatMap((finding) =>
    [...importFixes(file, finding), ...finding.fixes]
      .filter((fix) => "edits" in fix || mayRename)
      .map((fix, position) => ({
        title: fix.title,
        kind: CodeActionKind.QuickFix,
        diagnostics: [toDiagnostic(finding)],
        isPreferred: position === 0,
        edit: toWorkspaceEdit(file, fix),
      })),
  );
}

function importFixes(file: CheckedFile, { code, span }: Finding): Fix[] {
  if (code !== "unknown-name" && code !== "unknown-stage") return [];
  const name = file.module.text.slice(span.start, span.end);
  return standardModules().flatMap(({ specifier, bindings }) =>
    bindings
      .filter((binding) => binding.name === name && binding.kind !== "type")
      .map((binding) => ({
        title: `Use ${name} from "${specifier}"`,
        edits: [importEdit(file.module, binding, specifier)],
      })),
  );
}

function toWorkspaceEdit(file: CheckedFile, fix: Fix): WorkspaceEdit {
  if ("renameTo" in fix) {
    const newUri = URI.file(fix.renameTo).toString();
    return { documentChanges: [{ kind: "rename", oldUri: file.uri, newUri }] };
  }
  return { changes: { [file.uri]: fix.edits.map((edit) => file.toTextEdit(edit)) } };
}
