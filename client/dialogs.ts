import * as vscode from "vscode";
import type { Place } from "../server/protocol/sites.js";
import { messageOf } from "../server/protocol/text.js";
import { revealPlace } from "./documents.js";
import { plainLabel } from "./plain-text.js";

/** Buttons on a notification, by their labels. */
export type Actions = Record<string, () => unknown>;

const SHOW = {
  info: vscode.window.showInformationMessage,
  warning: vscode.window.showWarningMessage,
  error: vscode.window.showErrorMessage,
};

/** Returns at once: a notification may stay unanswered for ever. */
export function notify(level: keyof typeof SHOW, message: string, actions: Actions = {}): void {
  void SHOW[level](plainLabel(message), ...Object.keys(actions)).then((label) => {
    if (label !== undefined) void reportingErrors(() => actions[label]?.());
  });
}

export function goTo(place: Place | undefined): Actions {
  return place ? { [`Go to Line ${place.start.line}`]: () => revealPlace(place) } : {};
}

export function command(id: string, ...args: unknown[]): () => unknown {
  return () => vscode.commands.executeCommand(id, ...args);
}

/** For work that a person started and nothing awaits: its failure is shown to them. */
export async function reportingErrors<T>(work: () => T): Promise<Awaited<T> | undefined> {
  try {
    return await work();
  } catch (error) {
    notify("error", messageOf(error));
  }
}

export async function confirm(message: string, detail: string, button: string): Promise<boolean> {
  return (
    (await vscode.window.showWarningMessage(message, { modal: true, detail }, button)) === button
  );
}
