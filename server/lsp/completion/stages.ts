// What may follow a `|`.
import type { CompletionItem } from "vscode-languageserver";
import type { Binding } from "../../language/analysis.js";
import { SCHEDULES, STAGES, type StageName } from "../../language/stages.js";
import { signatureOf } from "../signatures.js";
import { inOrder, nameItem, withSnippet } from "./items.js";
import { standardItems } from "./modules.js";
import type { Probe } from "./probe.js";
import { namesInScope } from "./values.js";

/** What follows a stage's name as it is most often written, with its bounds in place. */
const SNIPPETS: Record<StageName, string> = {
  generate: "($1, n: ${2:3})",
  branch: "($1, max: ${2:5})",
  aggregate: "($1)",
  refine: "($1, max: ${2:3})",
  score: "($1)",
  vote: "($1, n: ${2:5})",
  majority: "",
  keep: "(${1:1})",
  where: "($1)",
  unique: "",
  with: "($1)",
  each: " { ${1:one} => $1 | $0 }",
  reduce: " { ${1:pair} => $1 | $0 }",
  repeat: "(max: ${1:3}) {\n\t\t| $0\n\t}",
  search: `("\${1|${SCHEDULES.join()}|}", width: \${2:3}, depth: \${3:3}) {\n\t\t| $0\n\t}`,
};

export function stageItems(probe: Probe): CompletionItem[] {
  const { file, word } = probe;
  const hasArguments = /^[ \t]*[({]/.test(file.module.text.slice(word.end, word.end + 40));
  const names = namesInScope(probe).filter((binding) => canBePipedInto(binding, probe));
  const shadowed = new Set(names.filter(({ kind }) => kind !== "builtin").map(({ name }) => name));

  const stages = (Object.keys(STAGES) as StageName[])
    .filter((name) => !shadowed.has(name))
    .map((name, position) => {
      const named = nameItem({ kind: "stage", name, doc: STAGES[name].doc }, file.analysis);
      const item = { ...named, sortText: inOrder(position) };
      return hasArguments ? item : withSnippet(item, name + SNIPPETS[name]);
    });
  const others = names.map((binding) => nameItem(binding, file.analysis));
  return [...stages, ...others, ...standardItems(file, "topology")];
}

function canBePipedInto(binding: Binding, { file }: Probe): boolean {
  if (binding.kind === "parameter" || binding.kind === "local") {
    return binding.meaning?.shape === "callable" || binding.meaning?.shape === "unknown";
  }
  return (signatureOf(binding, file.analysis)?.parameters.length ?? 0) > 0;
}
