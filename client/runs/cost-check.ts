import * as vscode from "vscode";
import type { Description } from "../../server/protocol/editor-messages.js";
import type { Budget } from "../../server/protocol/report.js";
import type { ModelSettings } from "../../server/protocol/run-messages.js";
import { showDollars } from "../../server/protocol/text.js";
import { costWarning } from "./cost-warning.js";

/**
 * Asks before a run that could cost more than the user's limit. Gives the caps to run under, or
 * undefined where they would rather not run.
 */
export async function agreeOnCost(
  description: Description,
  models: ModelSettings,
): Promise<Partial<Budget> | undefined> {
  const limit = vscode.workspace.getConfiguration("thicket").get("confirmAboveDollars", 1);
  const warning = costWarning(description, models, limit);
  if (!warning) return {};
  const capped = `Stop at ${showDollars(limit)}`;
  const choice = await vscode.window.showWarningMessage(
    warning,
    {
      modal: true,
      detail: `Your limit for running without asking is ${showDollars(limit)}. Replies from earlier runs are reused at no cost.`,
    },
    ...(limit > 0 ? [capped] : []),
    "Run Anyway",
  );
  if (choice === undefined) return undefined;
  return choice === capped ? { usd: limit } : {};
}
