// What the set-up scripts know about the checkout and its packages.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

export function readJson(path) {
  return JSON.parse(readFileSync(join(root, path), "utf8"));
}

/** node-llama-cpp's builds for GPUs (670 MB on Linux) and for other processors. */
export function isSpareBinary(path) {
  const build = /@node-llama-cpp\/([^/]+)$/.exec(path)?.[1];
  if (build === undefined) return false;
  const processor = process.arch === "arm" ? "armv7l" : process.arch;
  return /cuda|vulkan/.test(build) || !build.includes(processor);
}
