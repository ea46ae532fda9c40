// Real VS Code without a desktop: code-server, with the packaged extension installed in it.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

/** Where `.ci/run` installs it, unless CODE_SERVER_HOME names another conda prefix. */
const home = resolve(process.env.CODE_SERVER_HOME ?? ".cache/code-server");
const node = join(home, "bin/node");
const entry = join(home, "share/code-server/out/node/entry.js");
const cache = resolve(".cache/editor");
const extensions = join(cache, "extensions");

export const hasCodeServer = fs.existsSync(entry);

/** An editor that shows only the product and reaches for no network. */
export const QUIET_SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.enableExperiments": false,
  "workbench.tips.enabled": false,
  "chat.disableAIFeatures": true,
  "telemetry.telemetryLevel": "off",
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "json.schemaDownload.enable": false,
  "npm.fetchOnlinePackageInfo": false,
  "typescript.disableAutomaticTypeAcquisition": true,
  "editor.minimap.enabled": false,
  "files.autoSave": "off",
  "git.enabled": false,
  "remote.autoForwardPorts": false,
  // Otherwise a reload shows only the file that the window's address names.
  "window.restoreWindows": "preserve",
};

export function packageExtension() {
  const vsix = join(cache, "thicket.vsix");
  execFileSync(process.execPath, ["scripts/package.js", vsix], { stdio: "pipe" });
  return vsix;
}

function commandLine(scratch) {
  return [
    entry,
    ...["--config", join(scratch, "config.yaml")],
    ...["--user-data-dir", join(scratch, "data")],
    ...["--extensions-dir", extensions],
    ...["--disable-telemetry", "--disable-update-check"],
  ];
}

function environment(scratch) {
  return {
    ...process.env,
    EXTENSIONS_GALLERY: "{}",
    HOME: scratch,
    XDG_CONFIG_HOME: join(scratch, "config"),
    XDG_DATA_HOME: join(scratch, "share"),
    XDG_CACHE_HOME: join(scratch, "cache"),
  };
}

/** Packing takes a while, so once the .vsix is installed, later builds are copied over it. */
function installExtension(scratch) {
  const stamp = join(cache, "installed-lock.json");
  const lock = fs.readFileSync("package-lock.json", "utf8");
  if (!fs.existsSync(stamp) || fs.readFileSync(stamp, "utf8") !== lock) {
    fs.rmSync(cache, { recursive: true, force: true });
    const install = [...commandLine(scratch), "--install-extension", packageExtension()];
    execFileSync(node, install, { env: environment(scratch) });
    fs.writeFileSync(stamp, lock);
    return;
  }
  const installed = fs.readdirSync(extensions).find((name) => name.startsWith("thicket."));
  const { files } = JSON.parse(fs.readFileSync("package.json", "utf8"));
  for (const path of [...files, "package.json"].filter((path) => fs.existsSync(path))) {
    fs.rmSync(join(extensions, installed, path), { recursive: true, force: true });
    fs.cpSync(path, join(extensions, installed, path), { recursive: true });
  }
}

export async function startCodeServer(scratch, { settings = {}, env = {}, isTrusted = true }) {
  if (!hasCodeServer) {
    throw new Error(`No code-server: micromamba create -y -p ${home} -c conda-forge code-server`);
  }
  installExtension(scratch);
  const settingsFile = join(scratch, "data/User/settings.json");
  fs.mkdirSync(join(settingsFile, ".."), { recursive: true });
  fs.writeFileSync(settingsFile, JSON.stringify({ ...QUIET_SETTINGS, ...settings }, null, 2));

  const serve = [
    ...commandLine(scratch),
    ...["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-proxy"],
    ...["--disable-getting-started-override", "--ignore-last-opened"],
    ...(isTrusted ? ["--disable-workspace-trust"] : []),
  ];
  const server = spawn(node, serve, {
    env: { ...environment(scratch), ...env },
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exited = once(server, "exit");
  const stop = async () => {
    // Its own process group holds the extension host, the language server and any run.
    if (server.exitCode === null) process.kill(-server.pid, "SIGKILL");
    await exited;
  };

  for await (const line of createInterface({ input: server.stdout })) {
    const host = /listening on http:\/\/([\d.:]+)/.exec(line)?.[1];
    if (!host) continue;
    server.stdout.resume();
    return { host, settingsFile, stop };
  }
  throw new Error("code-server ended before it was listening");
}

/** The address of a window. Each value of `payload` is a path on this machine. */
export function windowUrl(host, folder, payload) {
  const remote = Object.entries(payload).map(([key, path]) => [
    key,
    `vscode-remote://${host}${encodeURI(path)}`,
  ]);
  const query = `folder=${encodeURIComponent(folder)}&payload=${encodeURIComponent(JSON.stringify(remote))}`;
  return `http://${host}/?${query}`;
}
