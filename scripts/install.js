// Installs the packages in the lock file, unless they are there already.
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { isSpareBinary, readJson, root } from "./packages.js";

const modules = join(root, "node_modules");
const lock = readJson("package-lock.json");

function isUpToDate() {
  // A link is someone's own arrangement.
  if (fs.lstatSync(modules, { throwIfNoEntry: false })?.isSymbolicLink()) return true;
  if (!fs.existsSync(join(modules, ".package-lock.json"))) return false;
  const installed = readJson("node_modules/.package-lock.json").packages;
  return Object.entries(lock.packages).every(([path, wanted]) => {
    if (path === "") return true;
    if (!installed[path]) return wanted.optional || wanted.devOptional;
    return installed[path].version === wanted.version;
  });
}

/**
 * npm can't omit single optional packages, but it passes over those meant for another system.
 * So this installs from a copy of the lock file that says so of the spare ones.
 */
function install() {
  const stage = join(root, ".cache", "install");
  fs.rmSync(stage, { recursive: true, force: true });
  fs.mkdirSync(stage, { recursive: true });
  for (const [path, entry] of Object.entries(lock.packages)) {
    if (isSpareBinary(path)) entry.os = [`!${process.platform}`];
  }
  fs.writeFileSync(join(stage, "package-lock.json"), JSON.stringify(lock));
  fs.copyFileSync(join(root, "package.json"), join(stage, "package.json"));
  const command = "npm ci --include=dev --ignore-scripts --no-audit --no-fund";
  const { status } = spawnSync(command, { cwd: stage, shell: true, stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
  fs.rmSync(modules, { recursive: true, force: true });
  fs.renameSync(join(stage, "node_modules"), modules);
  fs.rmSync(stage, { recursive: true });
}

if (!isUpToDate()) {
  console.error("Installing packages…");
  install();
}
