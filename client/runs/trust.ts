import * as vscode from "vscode";
import { command, notify } from "../dialogs.js";

/** Whether anything may run here. Where it may not, this says why. */
export function mayRun(): boolean {
  if (vscode.workspace.isTrusted) return true;
  notify(
    "warning",
    "Thicket won't run in a workspace that you haven't trusted: a topology can run the workspace's own code, and spend on your model. Editing still works.",
    { "Manage Workspace Trust": command("workbench.trust.manage") },
  );
  return false;
}
