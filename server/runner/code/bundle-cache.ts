// Starting esbuild takes longer than the rest of a run's start, so its output is kept.
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import envPaths from "env-paths";
import { bundle, type Bundle } from "./bundle.js";
import { hashOf, hashOfCode, readCode } from "./hash.js";

/** Raised whenever `bundle` would give other output for the same files. */
const BUNDLE_VERSION = 1;

export interface ImportableBundle extends Omit<Bundle, "code"> {
  url: string;
}

/** Each set of entries has one slot, so the cache does not grow as code is edited. */
export async function cachedBundle(
  entries: string[],
  sources: Record<string, string>,
): Promise<ImportableBundle> {
  const name = hashOf(JSON.stringify([BUNDLE_VERSION, entries]));
  const cache = process.env.THICKET_CACHE || envPaths("thicket", { suffix: "" }).cache;
  const slot = resolve(cache, "code", name);
  const kept = readIfCurrent(`${slot}.json`, sources);
  const { code, ...details } = kept ?? (await bundle(entries, sources));
  try {
    if (!kept) replaceFile(`${slot}.json`, JSON.stringify({ code, ...details }));
    if (readIfPresent(`${slot}.mjs`) !== code) replaceFile(`${slot}.mjs`, code);
    // Node keeps a module by its address, so changed code needs another.
    return { ...details, url: `${pathToFileURL(slot).href}.mjs?${hashOf(code)}` };
  } catch {
    const url = `data:text/javascript;base64,${Buffer.from(code).toString("base64")}`;
    return { ...details, url };
  }
}

function readIfCurrent(path: string, sources: Record<string, string>): Bundle | undefined {
  try {
    const kept = JSON.parse(readFileSync(path, "utf8")) as Bundle;
    const isUnchanged = Object.entries(kept.hashes).every(
      ([file, hash]) => hashOfCode(readCode(file, sources)) === hash,
    );
    return isUnchanged && kept.packages.every((file) => existsSync(file)) ? kept : undefined;
  } catch {
    return undefined;
  }
}

function readIfPresent(path: string): string | undefined {
  return existsSync(path) ? readFileSync(path, "utf8") : undefined;
}

/** Another process never sees half of it. */
function replaceFile(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.${randomUUID()}`;
  writeFileSync(draft, text);
  renameSync(draft, path);
}
