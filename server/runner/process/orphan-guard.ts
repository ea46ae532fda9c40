import { Worker } from "node:worker_threads";

// An orphan gets a new parent, except on Windows, where asking after the old one throws.
const GUARD = `
  const parent = require("node:worker_threads").workerData;
  function isOrphan() {
    try {
      return process.ppid !== parent || !process.kill(parent, 0);
    } catch (error) {
      return error.code === "ESRCH";
    }
  }
  setInterval(() => isOrphan() && process.kill(process.pid, "SIGKILL"), 500);
`;

const parent = process.ppid;
let guard: Worker | undefined;

/** Kills this process once its parent is gone. It has its own thread, so no loop can hold it up. */
export function dieWithParent(): void {
  guard ??= new Worker(GUARD, { eval: true, workerData: parent, execArgv: [] });
  guard.unref();
}
