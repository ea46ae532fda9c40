// `thicket dap`: the adapter on standard input and output, for editors other than VS Code.
import { resolve } from "node:path";
import { forkRun } from "../runner/process/fork-run.js";
import { checkFile } from "../runner/program.js";
import type { FromDebuggee, ToDebuggee } from "./messages.js";
import { ThicketSession } from "./session.js";
import { DEBUG_PROCESS, type Environment } from "./target.js";

const standalone: Environment = {
  async start({ program, entry, inputs, params, model, baseUrl, seed }, listeners) {
    const run = forkRun<FromDebuggee, ToDebuggee>({
      entry: DEBUG_PROCESS,
      onOutput: listeners.onOutput,
      onMessage(message) {
        // The protocol has no way to ask a person, so the run ends as waiting and can be resumed.
        if (message.type === "ask") run.send({ type: "answer", key: message.key, answer: null });
        listeners.onMessage(message);
      },
    });
    const file = resolve(program);
    // The address comes from a workspace file, so no key may go to it.
    const models = { model: model ?? process.env.THICKET_MODEL, baseUrl, baseUrlKey: null };
    run.send({ type: "run", spec: { file, entry, inputs, params, seed, ...models } });
    return {
      graph: run.graph,
      send: (message) => run.send(message),
      async stop() {
        run.stop();
        await run.exited;
      },
    };
  },

  async sitesIn(source) {
    const { sites, main } = checkFile(source);
    return [...sites.values()].filter(({ place }) => place.file === main.path);
  },

  sourceOf: (file) => file,
};

/** The process exits when the client has gone. */
export function serveDap(): void {
  new ThicketSession(standalone).start(process.stdin, process.stdout);
}
