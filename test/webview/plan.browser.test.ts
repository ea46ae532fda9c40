import { expect } from "vitest";
import { test } from "./fixture.js";
import { smallRun } from "./log-writer.js";
import { PLAN } from "./plan.js";

test("the plan shows fan-outs and bounds, and follows edits and the cursor", async ({ view }) => {
  const { page } = view;
  const step = (site) => page.locator(`.plan-step[data-site="${site}"]`);
  await view.send({ type: "plan", plan: PLAN }, { type: "cursor", site: "keep" });
  expect(await step("generate").textContent()).toMatch(/× 3.*≤ 6 calls/);
  expect(await step("refine").textContent()).toContain("refine needs max:");
  expect(await page.locator(".flows path").count()).toBe(5);
  expect(await page.locator(".is-at-cursor").textContent()).toContain("keep(1)");

  await step("generate").click();
  expect(await view.posted("reveal")).toMatchObject([{ site: "generate" }]);

  await view.send({ type: "plan", plan: { ...PLAN, steps: PLAN.steps.slice(0, 3) } });
  expect(await page.locator(".plan-step").count()).toBe(3);
});

test("a run takes the plan's place, and the plan can be asked for again", async ({ view }) => {
  const plan = view.page.locator(".plan");
  await view.send({ type: "plan", plan: PLAN });
  await view.page.click('[data-action="run"]');
  expect(await view.posted("run")).toHaveLength(1);

  await view.show(smallRun());
  await view.send({ type: "plan", plan: PLAN }, { type: "cursor", site: "keep" });
  expect(await plan.isVisible()).toBe(false);
  expect(await view.ids(".is-at-cursor")).toEqual(["lost"]);

  await view.send({ type: "show-plan" });
  expect(await plan.isVisible()).toBe(true);
});
