import type { Command } from "commander";
import { serveOnStdio } from "../../lsp/stdio.js";

export function define(command: Command): void {
  // Editors add flags of their own, such as --stdio.
  command.allowUnknownOption().allowExcessArguments().action(serveOnStdio);
}
