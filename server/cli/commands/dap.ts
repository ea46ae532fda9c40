import type { Command } from "commander";
import { serveDap } from "../../dap/stdio.js";

export function define(command: Command): void {
  command.action(serveDap);
}
