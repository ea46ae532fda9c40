import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Starts NAME.child.ts with some settings, and gives its first message. */
export async function startChild(name, settings) {
  const child = fork(`.cache/bench/${name}.child.js`, [JSON.stringify(settings)]);
  const died = once(child, "exit").then(([code]) => [{ error: `${name} exited with ${code}` }]);
  const [message] = await Promise.race([once(child, "message"), died]);
  if (message.error) throw new Error(message.error);
  return { ...message, stop: () => child.kill() };
}

export function childSettings() {
  return JSON.parse(process.argv[2]);
}

export async function withScratch(use) {
  const folder = mkdtempSync(join(tmpdir(), "thicket-bench-"));
  try {
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export async function timed(task) {
  const start = performance.now();
  const value = await task();
  return { value, ms: performance.now() - start };
}
