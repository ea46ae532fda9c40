// The editor's side of the process that an evaluation lives in.
import type * as vscode from "vscode";
import type { FromEvaluation, Job, ToEvaluation } from "../../server/evaluation/messages.js";
import { forkRun, type RunProcess } from "../../server/runner/process/fork-run.js";
import { goTo, notify } from "../dialogs.js";
import { EditorModelRelay } from "../models/editor-models.js";

export type EvaluationProcess = RunProcess<FromEvaluation, ToEvaluation>;

/** A refusal is shown to the person, and the process then just ends. */
export function startJob(
  job: Job,
  log: vscode.LogOutputChannel,
  onMessage: (message: FromEvaluation) => void,
): EvaluationProcess {
  const relay = new EditorModelRelay((message) => child.send(message));
  const child: EvaluationProcess = forkRun({
    entry: "evaluation-process.js",
    onOutput: (text) => log.append(text),
    onMessage(message) {
      switch (message.type) {
        case "editor-model-request":
        case "editor-model-cancel":
          return relay.receive(message);
        case "refused":
          return notify("error", message.message, goTo(message.place));
        case "columns":
        case "preview":
        case "progress":
        case "evaluated":
          return onMessage(message);
      }
    },
  });
  void child.exited.then(() => relay.cancelAll());
  child.send(job);
  return child;
}
