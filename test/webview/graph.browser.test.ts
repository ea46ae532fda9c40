import { expect } from "vitest";
import { test } from "./fixture.js";
import { largeRun, LogWriter, smallRun } from "./log-writer.js";

const cameraOf = (page) => page.locator(".graph > g[transform]").getAttribute("transform");

test("a finished run shows its states, its merge and the way to its answer", async ({ view }) => {
  const { page, card, ids } = view;
  await view.show(smallRun());
  expect(await ids(".is-on-path")).toEqual(["final", "kept", "left", "merged", "right", "root"]);
  expect(await card("kept").textContent()).toMatch(/opening.*5.*… there was a fox/);
  expect(await card("lost").textContent()).toContain("dropped");
  expect(await card("broken").textContent()).toContain("failed");
  expect(await page.locator(".junction").count()).toBe(1);
  expect(await page.locator('.link[data-kind="reads"]').count()).toBe(1);
  expect(await page.locator(".answer").textContent()).toContain("A red fox ran home.");
  expect(await page.locator(".totals").first().textContent()).toContain("6 volume");
  expect(await page.locator(".invented").count()).toBe(0);
});

test("in a broad graph a dropped thought is one line, with its text and score", async ({
  view,
}) => {
  await view.show(largeRun(12, 11));
  const [dropped, kept] = [view.card("t2"), view.card("t3")];
  expect(await dropped.textContent()).toMatch(/^4Thought 2/);
  expect(await dropped.locator(".icon-cross").count()).toBe(1);
  expect((await dropped.boundingBox()).height).toBeLessThan((await kept.boundingBox()).height / 2);
});

test("invented replies are labelled", async ({ view }) => {
  await view.show(smallRun({ invented: true }));
  expect(await view.page.locator(".invented").isVisible()).toBe(true);
});

test("text streams into a running card, whose thought takes its place", async ({ view }) => {
  const { page, card } = view;
  const log = new LogWriter();
  const flush = () => view.show(log.events.splice(0));
  log.thought("root", "Once");
  for (const id of ["a", "b"]) {
    log.add({ type: "work", id, site: "generate", purpose: "make", thoughts: ["root"] });
  }
  const call = log.ask("Go on.", "generate", "b");
  log.add({ type: "text", key: call, text: "there wa" });
  log.add({ type: "notice", id: "retry", message: "Rate limited.", waitMs: 600_000 });
  await flush();
  await expect.poll(() => card("running:b").textContent()).toContain("there wa");
  expect(await page.locator(".notice").textContent()).toMatch(/Rate limited. \d+ s/);
  const place = await card("running:b").getAttribute("transform");

  await card("running:b").click();
  log.thought("made", "there was", ["root"], { work: "b", calls: [log.reply(call, "there was")] });
  log.add({ type: "work-ended", id: "b" });
  await flush();
  await expect.poll(() => view.ids(".is-selected")).toEqual(["made"]);
  expect(await card("made").getAttribute("transform")).toBe(place);

  await page.click('[data-action="stop"]');
  expect(await view.posted("stop")).toHaveLength(1);
});

test("the camera follows a run until it is moved", async ({ view }) => {
  const { page, card } = view;
  const events = largeRun(60, 1);
  await view.show(events.splice(0, 100));
  await view.show(events.splice(0, 60));
  await expect.poll(() => card("t25").count()).toBe(1);

  const followed = await cameraOf(page);
  await page.mouse.move(700, 250);
  await page.mouse.down();
  await page.mouse.move(760, 280, { steps: 3 });
  await page.mouse.up();
  await view.send();
  const [moved, place] = [await cameraOf(page), await card("t25").boundingBox()];
  expect(moved).not.toBe(followed);
  await view.show(events.splice(0, 150));
  expect([await cameraOf(page), await card("t25").boundingBox()]).toEqual([moved, place]);

  await page.click('[data-action="follow"]');
  await expect.poll(() => card("t50").count()).toBe(1);
});

test("in a narrow column, a large run opens on its answer at a readable size", async ({ view }) => {
  const { page } = view;
  await page.setViewportSize({ width: 600, height: 800 });
  await view.show(largeRun(10_000, 8));
  await expect.poll(() => view.ids(".is-answer")).toEqual(["t9999"]);
  const { x, width } = await view.card("t9999").boundingBox();
  expect(x > 0 && x + width < 600 && width > 150).toBe(true);
  expect(await page.locator(".card").count()).toBeLessThan(60);
  expect(await page.locator(".minimap").isVisible()).toBe(true);

  await page.click('[data-action="fit"]');
  await expect.poll(() => page.locator(".graph").getAttribute("data-detail")).toBe("overview");
  expect(await page.locator(".graph *").count()).toBeLessThan(30);
});

test("hovering shows the whole thought", async ({ view }) => {
  await view.show(smallRun());
  await view.card("lost").hover();
  expect(await view.page.locator(".tooltip").textContent()).toContain("Once the owl spoke.");
});

test("search, filters and folding narrow the picture", async ({ view }) => {
  const { page, ids } = view;
  await view.show(smallRun());
  await page.fill("input.search", "ran");
  await expect.poll(() => ids(".is-match")).toEqual(["final", "merged", "right"]);
  await page.fill("input.search", "");
  await page.click('[data-action="filter"]');
  await page.selectOption('[data-filter="role"]', "opening");
  await expect.poll(() => ids(":not(.is-faded)")).toEqual(["kept", "lost"]);

  await page.click('[data-action="fold"]');
  await expect.poll(() => ids('[data-state="folded"]')).toEqual(["folded:root"]);
  expect(await view.card("lost").count()).toBe(0);
  await page.fill("input.search", "owl");
  await page.press("input.search", "Enter");
  await expect.poll(() => ids(".is-selected")).toEqual(["lost"]);
});

test("the slider replays the run, and nothing moves", async ({ view }) => {
  const events = smallRun();
  await view.show(events);
  const place = await view.card("kept").getAttribute("transform");
  const length = events.findIndex(({ id }) => id === "kept") + 1;
  await view.page.locator(".replay input").fill(`${length}`);
  await expect.poll(() => view.ids("")).toEqual(["kept", "root"]);
  expect(await view.card("kept").getAttribute("transform")).toBe(place);
  await view.page.click('[data-action="replay"]');
  await expect.poll(() => view.ids(".is-answer")).toEqual(["final"]);
});

test("a reload keeps the selection, the camera and the search", async ({ view }) => {
  const { page, card } = view;
  await view.show(smallRun());
  await card("lost").click();
  await page.click('[data-action="zoom-in"]');
  await page.fill("input.search", "owl");
  await view.send();
  const place = await card("lost").boundingBox();

  await page.reload();
  expect(await view.posted("ready")).toMatchObject([{ file: "/project/search.tot", run: "run-1" }]);
  const events = smallRun();
  await view.show(events.splice(0, 4));
  await view.show(events);
  await expect.poll(() => view.ids(".is-selected.is-match")).toEqual(["lost"]);
  await expect.poll(async () => (await card("lost").boundingBox()).x).toBeCloseTo(place.x, 0);

  await view.show(smallRun({ id: "run-2" }));
  await expect.poll(() => view.ids(".is-selected")).toEqual([]);
});

test("the keyboard reaches every thought, in the graph and in the outline", async ({ view }) => {
  const { page } = view;
  const visit = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
    return (await view.posted("selected")).slice(-keys.length).map(({ thought }) => thought);
  };
  await view.show(smallRun());
  await page.focus(".graph");
  const visited = await visit("Home", "ArrowRight", "ArrowUp", "End", "ArrowLeft");
  expect(visited).toEqual(["root", "lost", "kept", "final", "merged"]);
  await expect.poll(() => page.locator(".announcer").textContent()).toContain("A fox ran away.");

  await page.focus('[data-tab="graph"]');
  await page.keyboard.press("ArrowRight");
  await page.getByRole("tree").click({ position: { x: 5, y: 500 } });
  expect(await visit("End", "ArrowUp", "ArrowLeft")).toEqual(["broken", "lost", "root"]);
  await page.getByRole("treeitem", { name: "owl spoke.; dropped", level: 2 }).waitFor();
  expect(await visit("Escape")).toEqual([null]);
});
