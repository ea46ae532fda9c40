import type { Command } from "commander";
import type { RunSpec } from "../../protocol/run-messages.js";
import type { RunProcess } from "../../runner/process/fork-run.js";
import { addRunFlags, settingsOf, type RunFlags } from "../flags.js";
import { addOutputFlags, followRun, type OutputFlags } from "../follow-run.js";
import { localPath } from "../paths.js";
import { printDiagnostics } from "../terminal/problems.js";

export function define(command: Command): void {
  addOutputFlags(addRunFlags(command))
    .argument("<FILE>", "a .tot or .got file")
    .action((file: string, flags: RunFlags & OutputFlags) =>
      followRun(flags, (run) => specOf(localPath(file), flags, run)),
    );
}

async function specOf(file: string, flags: RunFlags, run: RunProcess): Promise<RunSpec> {
  run.send({ type: "prepare", file });
  // Loaded only now, while the run's process is starting.
  const { checkFile, requireNoErrors } = await import("../../runner/program.js");
  const { argumentsOf, requireInputs } = await import("../arguments.js");
  const program = requireNoErrors(checkFile(file));
  printDiagnostics(program);
  const given = argumentsOf(program, flags);
  requireInputs(program, given);
  return { file, ...settingsOf(flags), ...given };
}
