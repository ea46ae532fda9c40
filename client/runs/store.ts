import { join } from "node:path";
import * as vscode from "vscode";

const STORE_NAME = ".thicket";

/**
 * Where a file's runs are kept: in its workspace folder, shared with the command line. A file
 * outside every folder uses the extension's own storage, so that nothing is left beside it.
 */
export function storeSpec(context: vscode.ExtensionContext, uri: vscode.Uri) {
  const folder = vscode.workspace.getWorkspaceFolder(uri);
  const megabytes = vscode.workspace
    .getConfiguration("thicket")
    .get<number | null>("storeMegabytes");
  return {
    store: folder ? join(folder.uri.fsPath, STORE_NAME) : ownStore(context),
    storeMegabytes: megabytes ?? undefined,
  };
}

export function allStores(context: vscode.ExtensionContext): string[] {
  const folders = vscode.workspace.workspaceFolders ?? [];
  return [...folders.map(({ uri }) => join(uri.fsPath, STORE_NAME)), ownStore(context)];
}

function ownStore(context: vscode.ExtensionContext): string {
  return join(context.globalStorageUri.fsPath, "store");
}
