// The built view in headless Chromium with no GPU, on runs with a call and a score for each thought.
import { median, quantile } from "d3";
import type { Browser, Page } from "playwright-core";
import { launchBrowser } from "../support/browser.js";
import { openEditorPage } from "../webview/editor-page.js";
import { largeRun } from "../webview/log-writer.js";

const RUNS = [
  { name: "10,000 thoughts", size: 10_000, fanOut: 8, openMs: 1000, frameMs: 20 },
  { name: "a chain 10,000 deep", size: 10_000, fanOut: 1, openMs: 1000, frameMs: 20 },
  { name: "100,000 thoughts", size: 100_000, fanOut: 8, openMs: 5000, frameMs: 50 },
];

const EVENTS_IN_A_PIECE = 50_000;
const FRAMES = 120;

/** From the events' JSON being in the page to the first painted frame with cards in it. */
async function timeOpening(page: Page, events: unknown[]): Promise<number> {
  await page.evaluate("window.pieces = []");
  for (let start = 0; start < events.length; start += EVENTS_IN_A_PIECE) {
    const json = JSON.stringify(events.slice(start, start + EVENTS_IN_A_PIECE));
    await page.evaluate((piece) => Reflect.get(window, "pieces").push(piece), json);
  }
  return page.evaluate(async () => {
    const start = performance.now();
    for (const piece of Reflect.get(window, "pieces").splice(0)) {
      const data = { type: "events", events: JSON.parse(piece) };
      dispatchEvent(new MessageEvent("message", { data }));
    }
    while (!document.querySelector(".thought")) await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    return performance.now() - start;
  });
}

/** The time between frames while the graph is dragged by 12 pixels in each. */
function timePanning(page: Page): Promise<number[]> {
  return page.evaluate(async (frames) => {
    const send = (type: string, step: number) => {
      const at = { clientX: 300, clientY: 300 + 12 * step, view: window, bubbles: true };
      document.querySelector(".graph")?.dispatchEvent(new MouseEvent(type, at));
    };
    const times = [await new Promise(requestAnimationFrame)];
    send("mousedown", 0);
    for (let frame = 1; frame <= frames; frame++) {
      send("mousemove", Math.min(frame, frames - frame));
      times.push(await new Promise(requestAnimationFrame));
    }
    send("mouseup", 0);
    return times.slice(1).map((time, index) => time - times[index]);
  }, FRAMES);
}

async function measureRun(browser: Browser, { name, size, fanOut, ...target }: (typeof RUNS)[0]) {
  const { page, send } = await openEditorPage(browser);
  const openMs = await timeOpening(page, largeRun(size, fanOut));
  const reading = await timePanning(page);
  await page.click('[data-action="fit"]');
  await send();
  const overview = await timePanning(page);
  await page.close();

  const panning = (where: string, frames: number[]) => ({
    work: `View: pan ${name}, ${where}`,
    measured: `${median(frames)?.toFixed(1)} ms a frame (95%: ${quantile(frames, 0.95)?.toFixed(1)})`,
    target: `median under ${target.frameMs} ms`,
    met: (median(frames) ?? Infinity) < target.frameMs,
  });
  return [
    {
      work: `View: open ${name}`,
      measured: `${Math.round(openMs)} ms`,
      target: `under ${target.openMs} ms`,
      met: openMs < target.openMs,
    },
    panning("at reading size", reading),
    panning("zoomed out to fit", overview),
  ];
}

export async function measure() {
  const browser = await launchBrowser();
  try {
    const rows = [];
    for (const run of RUNS) rows.push(...(await measureRun(browser, run)));
    return rows;
  } finally {
    await browser.close();
  }
}
