import * as vscode from "vscode";
import { plainLabel } from "../plain-text.js";

/** VS Code shows one input box at a time, and a second would dismiss the first. */
let lastInLine: Promise<unknown> = Promise.resolve();

/** Puts a run's `ask` to the person. Null where they dismissed it, or the run ended first. */
export function askPerson(
  title: string,
  question: string,
  signal: AbortSignal,
): Promise<string | null> {
  const answer = lastInLine.then(async () => {
    if (signal.aborted) return null;
    const cancellation = new vscode.CancellationTokenSource();
    const cancel = () => cancellation.cancel();
    signal.addEventListener("abort", cancel);
    const options = {
      title,
      prompt: plainLabel(question),
      placeHolder: "Your answer. The rest of the run goes on meanwhile.",
      ignoreFocusOut: true,
    };
    const typed = await vscode.window.showInputBox(options, cancellation.token);
    signal.removeEventListener("abort", cancel);
    cancellation.dispose();
    return typed ?? null;
  });
  lastInLine = answer;
  return answer;
}
