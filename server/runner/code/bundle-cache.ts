// Starting esbuild takes longer than the rest of a run's start, so its output is kept.
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import envPaths from "env-paths";
import { bundle, type Bundle } from "./bundle.js";
import { hashOf, hashOfCode, readCode } from "./hash.js";

/** Raised whenever `bundle` would give other output for the same files. */
const BUNDLE_VERSION = 2;
const KEPT_FOR_MS = 7 * 24 * 3600 * 1000;

export interface ImportableBundle extends Omit<Bundle, "code"> {
  url: string;
}

export async function cachedBundle(
  entries: string[],
  sources: Record<string, string>,
): Promise<ImportableBundle> {
  const cache = process.env.THICKET_CACHE || envPaths("thicket", { suffix: "" }).cache;
  const folder = resolve(cache, "code");
  const latest = join(folder, `${hashOf(JSON.stringify([BUNDLE_VERSION, entries]))}.json`);
  const kept = readIfCurrent(latest, sources);
  if (kept) return kept;

  const { code, ...details } = await bundle(entries, sources);
  try {
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    deleteOldFiles(folder);
    const module = join(fs.realpathSync(folder), `${hashOf(code)}.mjs`);
    const made = { ...details, url: pathToFileURL(module).href };
    replaceFile(module, code);
    replaceFile(latest, JSON.stringify(made));
    return made;
  } catch {
    // With no cache to write to, the code still runs.
    const url = `data:text/javascript;base64,${Buffer.from(code).toString("base64")}`;
    return { ...details, url };
  }
}

function readIfCurrent(
  path: string,
  sources: Record<string, string>,
): ImportableBundle | undefined {
  try {
    const kept = JSON.parse(fs.readFileSync(path, "utf8")) as ImportableBundle;
    const isUnchanged = Object.entries(kept.hashes).every(
      ([file, hash]) => hashOfCode(readCode(file, sources)) === hash,
    );
    const isComplete = [new URL(kept.url), ...kept.packages].every((file) => fs.existsSync(file));
    return isUnchanged && isComplete ? kept : undefined;
  } catch {
    return undefined;
  }
}

function deleteOldFiles(folder: string): void {
  for (const name of fs.readdirSync(folder)) {
    const path = join(folder, name);
    const madeAt = fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (madeAt < Date.now() - KEPT_FOR_MS) fs.rmSync(path, { force: true });
  }
}

/** Another process never sees half of it. */
function replaceFile(path: string, text: string): void {
  const draft = `${path}.${randomUUID()}`;
  fs.writeFileSync(draft, text);
  fs.renameSync(draft, path);
}
