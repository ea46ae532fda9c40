import type { Analysis } from "./analysis.js";
import { ProgramChecker } from "./check/context.js";
import { loadModule } from "./check/modules.js";
import { resolveType } from "./check/written-types.js";
import type { Files } from "./program.js";
import { sitesOf } from "./sites.js";
import { isStageName } from "./stages.js";
import { ANY, TEXT } from "./types.js";
import { walk } from "./walk.js";

/** Checks a file and all that it imports. Whatever is wrong is among the diagnostics. */
export function checkProgram(path: string, files: Files): Analysis {
  const program = new ProgramChecker(path);
  const { results } = program;
  const text = files.read(path);
  results.dependencies.add(path);
  const main = loadModule(program, files, path, text ?? "");
  if (text === undefined) main.report({ start: 0, end: 0 }, "unknown-file", path);
  for (const file of program.files.values()) {
    walk(file.module.syntax, (node) => {
      const { kind } = node;
      if (kind === "input" || kind === "param" || kind === "parameter" || kind === "prompt") {
        const fallback = kind === "prompt" ? TEXT : ANY;
        results.declaredTypes.set(node, node.type ? resolveType(file, node.type) : fallback);
      }
      if (kind === "pipe" && isStageName(node.callee.text)) results.stages.add(node);
      return true;
    });
  }
  const sites = sitesOf([...results.modules.values()], results.stages);
  return { ...results, main: main.module, sites };
}
