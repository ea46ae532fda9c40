// Whole runs of three shapes, on a scripted server. The screenshots are for a person to judge.
import { expect } from "vitest";
import { startRun } from "../../server/runner/run.js";
import { playGame24, serverForTest, sortCarelessly } from "../editor/support/scripted.js";
import { test } from "./fixture.js";

const SHAPES = {
  "wide-tree": {
    reply: playGame24,
    file: "examples/game24.tot",
    params: { width: 12 },
  },
  "deep-search": {
    reply: ({ prompt, sample }) => String(Number(/\d+/.exec(prompt)[0]) + [1, 3, -2][sample]),
    file: "test/webview/fixtures/climb.tot",
  },
  "merge-graph": {
    reply: sortCarelessly,
    file: "examples/sorting.got",
    inputs: { numbers: Array.from({ length: 64 }, (_, at) => (at * 7) % 10) },
  },
};

function overlap(one, other) {
  return (
    one.left < other.right &&
    other.left < one.right &&
    one.top < other.bottom &&
    other.top < one.bottom
  );
}

test.for(Object.keys(SHAPES))(
  "a %s shows its answer, and no cards overlap",
  async (name, { view }) => {
    const { reply, ...spec } = SHAPES[name];
    const { server } = await serverForTest({ reply });
    const events = [];
    const report = await startRun(
      { ...spec, model: "scripted", baseUrl: server.url, fresh: true, save: false },
      { onEvent: (event) => events.push(event) },
    );
    expect(report.status).toBe("done");
    await view.show(events);

    const answer = await view.page.locator(".thought.is-answer").boundingBox();
    expect(answer.x).toBeGreaterThan(0);
    expect(answer.x + answer.width).toBeLessThan(view.page.viewportSize().width);
    const boxes = await view.page
      .locator(".card-box")
      .evaluateAll((all) => all.map((box) => box.getBoundingClientRect().toJSON()));
    expect(boxes.length).toBeGreaterThan(10);
    expect(
      boxes.filter((one) => boxes.some((other) => other !== one && overlap(one, other))),
    ).toEqual([]);

    for (const colorScheme of ["light", "dark"]) {
      await view.page.emulateMedia({ colorScheme });
      await view.page.screenshot({ path: `out/screenshots/${name}-${colorScheme}.png` });
    }
  },
);
