import * as fs from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** An editor has a home of its own. With this in its environment, it finds the starter model here. */
export const SHARED_CACHE = {
  XDG_CACHE_HOME: process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"),
};

/** A scratch folder for an editor, and in it a workspace holding `files` (path -> text). */
export function makeWorkspace(files = {}, name = "my thoughts é") {
  const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "thicket-editor-")));
  const folder = join(scratch, name);
  fs.mkdirSync(folder);
  for (const [path, text] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
    fs.writeFileSync(join(folder, path), text);
  }
  const remove = () => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  return { scratch, folder, remove };
}

/** These files of examples/, in the form that `makeWorkspace` takes. */
export function examples(...names) {
  return Object.fromEntries(
    names.map((name) => [name, fs.readFileSync(join("examples", name), "utf8")]),
  );
}
