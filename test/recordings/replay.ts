import { expect } from "vitest";
import { codeHost } from "../../server/runner/host.js";
import { loadProgram } from "../../server/runner/load.js";
import { runSource } from "../support/engine.js";

/** Loads a program once. The function that this gives runs it, as `runSource` would. */
export async function replayer(path) {
  const loaded = await loadProgram(path);
  return async (setup) => {
    const run = await runSource(loaded.program, { ...setup, host: codeHost(loaded, {}) });
    // The engine would carry on after a request that the recording does not hold.
    expect(run.events.filter((event) => event.type === "reply" && event.error)).toEqual([]);
    return run;
  };
}

/** The values of the thoughts that a search visited, in order. */
export function visitsOf({ events, graph }) {
  return events
    .filter((event) => event.type === "visited")
    .map((event) => graph.thoughts.get(event.thought).value);
}
