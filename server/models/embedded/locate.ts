// From `local/…` to a GGUF file on this machine.
import { statSync } from "node:fs";
import { open } from "node:fs/promises";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { FatalError } from "../../engine/errors.js";
import { hubNameOf } from "./cache.js";
import type { Report } from "./download.js";

/** Downloads the model if it is on the hub and not yet in the cache. */
export async function locate(id: string, signal: AbortSignal, report: Report): Promise<string> {
  const written = id.slice("local/".length).replace(/^~(?=[/\\])/, homedir);
  // In local/home/me/a.gguf, one slash does for both the prefix and the root.
  const path = [resolve(written), resolve("/", written)].find(isFile);
  if (path) return checked(path);

  const name = hubNameOf(id);
  if (name) return (await import("./download.js")).download(name, signal, report);
  throw new FatalError(
    `There is no file ${resolve(written)}. Write local/PATH for a GGUF file, ` +
      "or local/OWNER/NAME for a model on Hugging Face.",
  );
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

async function checked(path: string): Promise<string> {
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(4), 0, 4, 0).finally(() => file.close());
  if (buffer.toString() === "GGUF") return path;
  throw new FatalError(`${path} is not a GGUF file, the only kind that local/ runs.`);
}
