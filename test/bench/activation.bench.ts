// How soon the packed extension is ready in real VS Code, and how soon Run makes a request.
import { runInEditor } from "../editor/support/run-module.js";

const WINDOWS = 3;

function under(limit, work, times) {
  const median = times.toSorted((a, b) => a - b)[Math.floor(times.length / 2)];
  const measured = `${median.toFixed(0)} ms (median of ${times.length})`;
  return { work, measured, target: `under ${limit} ms`, met: median < limit };
}

export async function measure() {
  const windows = [];
  while (windows.length < WINDOWS) windows.push(await runInEditor("test/bench/in-editor/start.ts"));
  return [
    under(
      100,
      "Activation in VS Code, loading the code included",
      windows.map(({ activation }) => activation),
    ),
    under(
      300,
      "Run to first request in VS Code, on Game of 24",
      windows.flatMap(({ toFirstRequest }) => toFirstRequest),
    ),
    under(
      300,
      "The same for a window's first run, with nothing cached",
      windows.map(({ first }) => first),
    ),
  ];
}
