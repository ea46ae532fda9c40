import { Console } from "node:console";
import { createConnection } from "vscode-languageserver/node";
import { serve } from "./server.js";

/** Serves an editor on standard input and output, and ends the process when that editor leaves. */
export function serveOnStdio(): void {
  // A stray print would corrupt the protocol.
  globalThis.console = new Console(process.stderr);
  serve(createConnection(process.stdin, process.stdout));
}
