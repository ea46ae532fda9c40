// The engine's own cost for each thought, saving included, beside LangGraph.js's for each node.
import { median } from "d3";
import { startChild } from "./support/child.js";

const SIZES = [1000, 10_000, 100_000];
/** Runs of 1,000 before the timed one. After a few, V8 is still compiling on the other core. */
const WARM_UPS = { few: 3, many: 12 };
const SHAPES = {
  wide: "Thoughts side by side",
  deep: "A chain",
  called: "Side by side, each from an instant model, cached",
};

async function run(engine, shape, size, warmUps = WARM_UPS.few) {
  const results = [];
  for (let repeat = 0; repeat < 3; repeat++) {
    results.push(await startChild("engine", { engine, shape, size, warmUps }));
  }
  const ms = median(results, (one) => one.ms);
  return { ms, micros: (ms * 1000) / size, megabytes: median(results, (one) => one.megabytes) };
}

export async function measure() {
  const rows = [];
  for (const [shape, name] of Object.entries(SHAPES)) {
    const own = [];
    for (const size of SIZES) own.push(await run("thicket", shape, size));
    const costs = `${own.map(({ micros }) => micros.toFixed(0)).join(", ")} µs`;
    const peerShape = shape === "deep" ? "deep" : "wide";
    const peer = await run("peer", peerShape, 1000);
    const lead = peer.micros / Math.max(...own.map(({ micros }) => micros));
    rows.push({
      work: `${name}: 1,000, 10,000 and 100,000`,
      measured: `${costs} each; at worst ${lead.toFixed(0)} x below LangGraph.js's ${peer.micros.toFixed(0)} µs`,
      target: "20 x below its cost at 1,000",
      met: lead >= 20,
    });

    const settled = await run("thicket", shape, 1000, WARM_UPS.many);
    const settledPeer = await run("peer", peerShape, 1000, WARM_UPS.many);
    const settledLead = settledPeer.micros / settled.micros;
    rows.push({
      work: `${name}: 1,000, after ${WARM_UPS.many} runs`,
      measured: `${settled.micros.toFixed(0)} µs; ${settledLead.toFixed(0)} x below LangGraph.js's ${settledPeer.micros.toFixed(0)} µs`,
      target: "20 x below",
      met: settledLead >= 20,
    });

    const [, medium, large] = own;
    const growth = large.ms / medium.ms;
    rows.push({
      work: `${name}: 100,000 against 10,000`,
      measured: `${growth.toFixed(1)} x the time; ${large.megabytes.toFixed(0)} MB at the peak`,
      target: "12 x; 500 MB",
      met: growth <= 12 && large.megabytes < 500,
    });
  }
  return rows;
}
