// Runs a program in memory against a scripted model.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { execute } from "../../server/engine/execute.js";
import { checkProgram } from "../../server/language/check.js";
import { textOfMessage } from "../../server/protocol/calls.js";
import { foldAll } from "../../server/protocol/fold.js";

const stdFolder = fileURLToPath(new URL("../../server/std", import.meta.url));

/** `functions` are what `use { … } from "./code.ts"` finds; `files` are other sources by name. */
export function programOf(source, { functions = {}, files = {} } = {}) {
  const code = Object.keys(functions).map((name) => `export function ${name}(...args) {}`);
  const texts = { "main.got": source, "code.ts": code.join("\n"), ...files };
  const byPath = new Map(Object.entries(texts).map(([name, text]) => [resolve("/", name), text]));
  const inStd = (name) => [".tot", ".got"].map((ending) => join(stdFolder, name + ending));
  const onDisk = (path) => path.startsWith(stdFolder) && existsSync(path);
  return checkProgram(resolve("/", "main.got"), {
    resolve: (specifier, from) =>
      (specifier.startsWith("std/") && inStd(specifier.slice(4)).find(onDisk)) ||
      resolve(dirname(from), specifier),
    read: (path) => byPath.get(path) ?? (onDisk(path) ? readFileSync(path, "utf8") : undefined),
  });
}

/**
 * `reply(text, { seed, position, request, signal })` gives a sample's text, any other value (sent
 * as JSON), `{ finish, text }` with other fields of a reply, or a promise of one of these.
 */
export function scriptedModel(reply, { id = "scripted", usdPerToken = 0 } = {}) {
  const batches = [];
  const promptTokens = (request) => request.messages.map(textOfMessage).join("").length;

  async function answer(batch, seed, position) {
    const { request, signal } = batch;
    const text = textOfMessage(request.messages.find(({ role }) => role === "user"));
    const given = await reply(text, { seed, position, request, signal });
    const fields = given?.finish
      ? given
      : { text: typeof given === "string" ? given : JSON.stringify(given) };
    const output = Math.min(request.maxTokens, fields.text?.length ?? 0);
    const usage = { input: promptTokens(request), output };
    const usd = usdPerToken === null ? null : (usage.input + output) * usdPerToken;
    return { text: "", finish: "stop", usage, usd, ms: 1, ...fields };
  }

  return {
    id,
    batches,
    worstCase(request) {
      const tokens = promptTokens(request) + request.maxTokens;
      return { tokens, usd: usdPerToken === null ? null : tokens * usdPerToken };
    },
    sample(batch) {
      batches.push(batch);
      batch.onSent([...batch.seeds.keys()]);
      return batch.seeds.map((seed, position) => answer(batch, seed, position));
    },
  };
}

/** `cache` is a Map that keeps replies from run to run. `host` overrides the host's parts. */
export function scriptedHost({ reply = () => "", functions = {}, cache, host, ...rest } = {}) {
  const events = [];
  const model = rest.model ?? scriptedModel(reply);
  return {
    events,
    batches: model.batches,
    emit(event) {
      events.push(event);
      if (event.type === "reply" && event.reply) cache?.set(event.key, event.reply);
      rest.onEvent?.(event);
    },
    model: async (id) => (id === undefined ? model : { ...model, id }),
    recall: (key) => cache?.get(key),
    recallEffect: () => undefined,
    callFunction: ({ name }, args) => functions[name](...args),
    callTool: async ({ name }, args, call) => functions[name].apply(call, args),
    runJs: async () => Promise.reject(new Error("no sandbox in this test")),
    ask: async () => undefined,
    readFile: async (path) => Promise.reject(new Error(`no file ${path} in this test`)),
    ...host,
  };
}

/** `setup` holds the options of the three functions above, and the engine's own. */
export async function runSource(source, setup = {}) {
  const program = typeof source === "string" ? programOf(source, setup) : source;
  const host = scriptedHost(setup);
  const ended = await execute(program, host, setup);
  const header = { type: "run", file: program.main.path, sites: [...program.sites.values()] };
  const graph = foldAll([header, ...host.events]);
  return {
    ...ended,
    values: ended.result.map(({ value }) => value),
    scores: ended.result.map(({ score }) => score),
    warnings: graph.warnings,
    events: host.events,
    batches: host.batches,
    graph,
  };
}

export function findThought(graph, value) {
  const wanted = JSON.stringify(value);
  return [...graph.thoughts.values()].find((node) => JSON.stringify(node.value) === wanted);
}
