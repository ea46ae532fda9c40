import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** The papers' inputs and recorded replies, which are not ours to commit. */
export const dataFolder =
  process.env.THICKET_DATA ?? fileURLToPath(new URL("../../../shared/data", import.meta.url));

export const hasData = existsSync(dataFolder);

/** Call first in a test that reads the data. */
export function needsData(context) {
  context.skip(!hasData, "the papers' data is absent; set THICKET_DATA to its folder");
}

export function readRecording(path) {
  return JSON.parse(readFileSync(join(dataFolder, path), "utf8"));
}
