import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { foldAll, load, resume, UsageError } from "../../server/library/index.js";
import { IDEAS, modelServer, project, valuesOf } from "../runner/project.js";

async function loaded(source, settings = {}) {
  const { file, store } = project({ "main.tot": source }).spec;
  return load(pathToFileURL(file), { store, ...settings });
}

async function eventsOf(run) {
  const events = [];
  for await (const event of run) events.push(event);
  return events;
}

test("a run is awaited for its report and iterated for its events, early or late", async () => {
  const { settings } = await modelServer({ reply: ({ prompt }) => prompt });
  const run = (await loaded(IDEAS, settings)).run({ inputs: { topic: "rain" } });
  const events = await eventsOf(run);
  expect(valuesOf(await run)).toEqual(Array(3).fill("Polish An idea about rain"));
  expect(foldAll(events).thoughts.size).toBe(7);
  expect(await eventsOf(run)).toEqual(events);
});

test("overlapping runs share one limit on concurrency", async () => {
  const server = await modelServer({ delayMs: 2 });
  const ideas = await loaded(IDEAS, { ...server.settings, concurrency: 2 });
  const reports = await Promise.all([1, 2, 3, 4].map((seed) => ideas.run({ seed })));
  expect(reports.map(({ status }) => status)).toEqual(Array(4).fill("done"));
  expect(server.peak).toBeLessThanOrEqual(2);
});

test("a signal cancels a run", async () => {
  const { settings } = await modelServer({ delayMs: 600_000 });
  const stop = new AbortController();
  const run = (await loaded(IDEAS, settings)).run({ signal: stop.signal });
  for await (const event of run) if (event.type === "sent") stop.abort();
  expect((await run).status).toBe("cancelled");
});

test("a question is answered by a function, or later by resuming", async () => {
  const asking = await loaded(`topology main() { ask("Who?") }`);
  expect(valuesOf(await asking.run({ ask: (question) => `${question} Me.` }))).toEqual([
    "Who? Me.",
  ]);
  const waiting = await asking.run();
  expect(waiting.status).toBe("waiting");
  expect(valuesOf(await resume(waiting.run, { answers: ["You."] }))).toEqual(["You."]);
});

test("a bad source or input is a UsageError, however the run is followed", async () => {
  await expect(loaded("topology main() { nothing }")).rejects.toThrow(UsageError);
  const ideas = await loaded(IDEAS, { model: "dry" });
  await expect(ideas.run({ inputs: { topic: 1 } })).rejects.toThrow(UsageError);
  await expect(eventsOf(ideas.run({ inputs: { topik: "a" } }))).rejects.toThrow('"topic"?');
});
