// Starts and stops runs in real VS Code, and looks for what they leave behind.
import { runInEditor } from "../editor/support/run-module.js";

const RUNS = 200;
const MOST_GROWTH_MEGABYTES = 5;

export async function measure() {
  const env = { SOAK_RUNS: String(RUNS) };
  const { cancelled, left, heap } = await runInEditor("test/bench/in-editor/soak.ts", { env });
  const [early, late] = heap;
  return [
    {
      work: `${RUNS} runs started and stopped in VS Code`,
      measured: `${cancelled} stopped, ${left} processes left`,
      target: "no process left",
      met: cancelled === RUNS && left === 0,
    },
    {
      work: "The extension host's heap, after the first tenth of them and after the last",
      measured: `${early.toFixed(1)} MB, then ${late.toFixed(1)} MB`,
      target: `grows by under ${MOST_GROWTH_MEGABYTES} MB`,
      met: late - early < MOST_GROWTH_MEGABYTES,
    },
  ];
}
