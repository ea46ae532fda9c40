// Builds the programs whose start a person waits for. server/runner/launcher.ts says how they start.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const LAUNCHER_BANNER = `#!/usr/bin/env node
import { createRequire as requireFrom } from "node:module";
const moduleUrl = import.meta.url;
const require = requireFrom(moduleUrl);`;

/** `options` are those of any bundle for Node. Writes dist/NAME.cjs and its launcher, dist/NAME.js. */
export async function buildQuickStarting(name, entry, options) {
  const root = options.absWorkingDir;
  await build({
    ...options,
    entryPoints: { [name]: entry },
    format: "cjs",
    outExtension: { ".js": ".cjs" },
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "moduleUrl" },
    banner: { js: '(function (require, moduleUrl) { "use strict";' },
    footer: { js: "})" },
    minifyWhitespace: true,
    lineLimit: 200,
  });

  const bundle = readFileSync(join(root, "dist", `${name}.cjs`));
  const hash = createHash("sha256").update(bundle).digest("hex").slice(0, 16);
  const contents = `import { launch } from "./server/runner/launcher.ts";
    launch(new URL("${name}.cjs", import.meta.url), "${name}-${hash}");`;
  await build({
    ...options,
    stdin: { contents, resolveDir: root },
    outdir: undefined,
    outfile: `dist/${name}.js`,
    // Importing a built-in module loads all of its parts; requiring it loads those that are used.
    format: "iife",
    define: { "import.meta.url": "moduleUrl" },
    banner: { js: LAUNCHER_BANNER },
  });
}
