// Runs a `run()` module inside VS Code, beside the packed extension: in code-server where that is
// installed, and otherwise in a desktop VS Code that @vscode/test-electron downloads.
import * as fs from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { launchBrowser } from "../../support/browser.js";
import {
  hasCodeServer,
  packageExtension,
  QUIET_SETTINGS,
  startCodeServer,
  windowUrl,
} from "./code-server.js";
import { makeWorkspace } from "./workspace.js";

/** Gives what the module passed to `report` (suite/editor.ts). */
export async function runInEditor(module, { files = {}, env = {} } = {}) {
  const { scratch, folder, remove } = makeWorkspace(files);
  const host = join(scratch, "host");
  const reportFile = join(scratch, "report.json");
  try {
    await build({
      entryPoints: { models: "test/editor/extension/models.ts", suite: module },
      outdir: host,
      outExtension: { ".js": ".cjs" },
      bundle: true,
      platform: "node",
      external: ["vscode"],
    });
    fs.copyFileSync("test/editor/extension/package.json", join(host, "package.json"));
    const paths = { extensionDevelopmentPath: host, extensionTestsPath: join(host, "suite.cjs") };
    const launch = hasCodeServer ? inCodeServer : onDesktop;
    await launch({ scratch, folder, paths, env: { ...env, SUITE_REPORT: reportFile } });
    return JSON.parse(fs.readFileSync(reportFile, "utf8"));
  } finally {
    remove();
  }
}

async function inCodeServer({ scratch, folder, paths, env }) {
  const server = await startCodeServer(scratch, { env });
  let browser;
  try {
    browser = await launchBrowser();
    const page = await browser.newPage();
    const log = [];
    let exit;
    const exited = new Promise((resolve) => (exit = resolve));
    await page.exposeFunction("codeAutomationExit", exit);
    await page.exposeFunction("codeAutomationLog", (_type, args) => log.push(args.join(" ")));
    await page.goto(windowUrl(server.host, folder, paths));
    if ((await exited) !== 0) throw new Error(`The module failed:\n${log.join("\n")}`);
  } finally {
    await browser?.close();
    await server.stop();
  }
}

async function onDesktop({ scratch, folder, paths, env }) {
  const { runTests, runVSCodeCommand } = await import("@vscode/test-electron");
  const profile = [
    `--user-data-dir=${join(scratch, "data")}`,
    `--extensions-dir=${join(scratch, "extensions")}`,
  ];
  fs.mkdirSync(join(scratch, "data/User"), { recursive: true });
  fs.writeFileSync(join(scratch, "data/User/settings.json"), JSON.stringify(QUIET_SETTINGS));
  await runVSCodeCommand(["--install-extension", packageExtension(), ...profile]);
  await runTests({ ...paths, extensionTestsEnv: env, launchArgs: [folder, ...profile] });
}
