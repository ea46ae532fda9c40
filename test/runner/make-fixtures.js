// Saves the runs and the store that every later version must open: node test/runner/make-fixtures.js
// Run it after `npm run build`, when the format or the key scheme has a new version.
import * as fs from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("../..", import.meta.url));
const outfile = join(root, ".cache", "make-fixtures.mjs");
fs.mkdirSync(join(root, ".cache"), { recursive: true });
await build({
  entryPoints: [join(root, "test/runner/fixture-program.ts")],
  outfile,
  bundle: true,
  packages: "external",
  platform: "node",
  format: "esm",
});
const { saveFixtures } = await import(new URL("../../.cache/make-fixtures.mjs", import.meta.url));
console.log(`Wrote ${await saveFixtures(join(root, "test/runner/fixtures"))}`);
