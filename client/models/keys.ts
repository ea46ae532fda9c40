// Keys are kept in secret storage, each under its owner: a provider's name or a server's address.
import * as vscode from "vscode";
import { notify } from "../dialogs.js";

/** The owners are listed apart, so that someone with no keys is never asked to unlock a keyring. */
const OWNERS = "keyOwners";

function ownersOf({ globalState }: vscode.ExtensionContext): string[] {
  return globalState.get(OWNERS, []);
}

export async function providerKeys(
  context: vscode.ExtensionContext,
): Promise<Record<string, string>> {
  const keys: Record<string, string> = {};
  for (const provider of ownersOf(context).filter((owner) => !owner.includes("://"))) {
    const key = await context.secrets.get(provider);
    if (key) keys[provider] = key;
  }
  return keys;
}

export async function serverKey(
  context: vscode.ExtensionContext,
  baseUrl: string,
): Promise<string | undefined> {
  return ownersOf(context).includes(baseUrl) ? context.secrets.get(baseUrl) : undefined;
}

/** False where the person gave up. */
export async function askForKey(
  context: vscode.ExtensionContext,
  owner: string,
  title: string,
): Promise<boolean> {
  const key = await vscode.window.showInputBox({
    title: `Key for ${title}`,
    prompt: `It is kept in VS Code's secret storage, and sent only to ${title}.`,
    password: true,
    ignoreFocusOut: true,
  });
  if (!key?.trim()) return false;
  await context.secrets.store(owner, key.trim());
  await context.globalState.update(OWNERS, [...new Set([...ownersOf(context), owner])]);
  return true;
}

export async function forgetKey(context: vscode.ExtensionContext): Promise<void> {
  const owners = ownersOf(context);
  if (owners.length === 0) return notify("info", "Thicket holds no keys.");
  const owner = await vscode.window.showQuickPick(owners, { title: "Forget a Key" });
  if (owner === undefined) return;
  await context.secrets.delete(owner);
  await context.globalState.update(
    OWNERS,
    owners.filter((other) => other !== owner),
  );
}
