import type { Command } from "commander";
import { findRun } from "../find-run.js";
import { addRunFlags, collect, settingsOf, type SettingFlags } from "../flags.js";
import { addOutputFlags, followRun, type OutputFlags } from "../follow-run.js";

interface Flags extends SettingFlags, OutputFlags {
  answer?: string[];
  repeatTools?: boolean;
}

export function define(command: Command): void {
  command
    .argument("[RUN]", "a saved run's path, or a part of its id", "last")
    .option("--answer <TEXT>", "answer a question that it waits on; repeat for more", collect)
    .option("--repeat-tools", "run again the tools that started and never finished");
  addRunFlags(command, ["input", "set", "entry", "seed", "thrifty"]);
  addOutputFlags(command).action((name: string, flags: Flags) =>
    followRun(flags, async () => ({
      ...settingsOf(flags),
      file: "",
      // The run's own model comes before the environment's.
      model: flags.model,
      resume: findRun(name, flags.store),
      answers: flags.answer,
      repeatTools: flags.repeatTools,
    })),
  );
}
