import fc from "fast-check";
import { expect, test } from "vitest";
import { runSource, scriptedModel } from "../support/engine.js";

const program = (budget, body) => `budget { ${budget} }
  prompt p(x) { max_tokens: 20 } "Go on from \${x}"
  topology main() { ${body} }`;

const WIDE = "range(6) | branch(it) | generate(p(it), n: 3) | generate(p(it), n: 2)";

test("no budget is overshot, in any order of arrival", async () => {
  const budgets = fc.oneof(
    fc.tuple(fc.constant("calls"), fc.integer({ min: 0, max: 50 })),
    fc.tuple(fc.constant("tokens"), fc.integer({ min: 0, max: 900 })),
    fc.tuple(
      fc.constant("usd"),
      fc.integer({ min: 0, max: 900 }).map((n) => n / 1024),
    ),
  );
  const property = fc.asyncProperty(
    fc.scheduler(),
    budgets,
    async (scheduler, [measure, limit]) => {
      const reply = (_, { seed }) =>
        scheduler.schedule(Promise.resolve("x".repeat(1 + (seed % 20))));
      const model = scriptedModel(reply, { usdPerToken: 1 / 1024 });
      const running = runSource(program(`${measure}: ${limit}`, WIDE), { model });
      const { status, stats } = await scheduler.waitFor(running);
      expect(status).toBe("budget");
      expect(stats[measure]).toBeLessThanOrEqual(limit);
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 60 });
});

test("a call waits for those in flight before it gives up", async () => {
  // Each reserves 32 tokens and uses 13, so all three fit only one after another.
  const source = program("tokens: 60", "range(3) | branch(it) | generate(p(it))");
  const { status, stats } = await runSource(source, { reply: () => "x" });
  expect([status, stats.calls]).toEqual(["done", 3]);
});

test("1,000 calls is the budget where the file sets none", async () => {
  const source = `prompt p(x) "\${x}" topology main() { 1 | generate(p(it), n: 1001) }`;
  const { status, stats } = await runSource(source, { reply: () => "x" });
  expect([status, stats.calls]).toEqual(["budget", 1000]);
});

test.each([
  '"" | search("beam", depth: 9) { | generate(p(it)) | score(0) }',
  '"" | search("dfs", depth: 9) { | generate(p(it)) | score(0) }',
  '"" | repeat(max: 9) { | generate(p(it)) }',
  '"" | refine(p(it), max: 9)',
])("a spent budget leaves the survivors of %s", async (body) => {
  const reply = (text) => `${text.slice("Go on from ".length)}x`;
  const ended = await runSource(program("calls: 3", `${body} | generate(it + "!")`), { reply });
  expect(ended).toMatchObject({ status: "budget", values: ["xxx!"] });
});

test("a spent budget never passes a part off as the whole", async () => {
  const body = "range(3) | branch(it) | generate(p(it)) | aggregate(them)";
  const ended = await runSource(program("calls: 2", body), { reply: () => "x" });
  expect(ended).toMatchObject({ status: "budget", values: [] });
});

test("try catches a spent budget", async () => {
  const ended = await runSource(program("calls: 0", "try(p(1)).error"));
  expect(ended).toMatchObject({ status: "budget", values: ["The budget of 0 calls is spent."] });
});

test("cached replies count toward calls only", async () => {
  const setup = { cache: new Map(), reply: () => "x" };
  const body = "1 | generate(p(it), n: 3)";
  await runSource(program("calls: 3", body), setup);
  expect((await runSource(program("tokens: 0", body), setup)).stats).toMatchObject({
    calls: 3,
    cached: 3,
    requests: 0,
    tokens: 0,
  });
  expect((await runSource(program("calls: 2", body), setup)).status).toBe("budget");
});

test("when the time is up, calls in flight fail and the rest finishes", async () => {
  const source = program("seconds: 0.05", "1 | refine(p(it), max: 3) | generate([it])");
  const ended = await runSource(source, { reply: () => new Promise(() => {}) });
  expect(ended).toMatchObject({ status: "budget", values: [[1]] });
});

test("a budget in dollars needs a known price", async () => {
  const model = scriptedModel(() => "x", { usdPerToken: null });
  const { status, error, batches } = await runSource(program("usd: 1", "p(1)"), { model });
  expect([status, batches.length]).toEqual(["failed", 0]);
  expect(error).toContain("the price of scripted is unknown");
});
