import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { filesUnder, IDEAS, modelServer, project, valuesOf } from "./project.js";

async function afterOneRun() {
  const { settings, requests } = await modelServer();
  const ideas = project({ "main.tot": IDEAS });
  const first = await ideas.run(settings);
  expect(first.stats).toMatchObject({ calls: 6, cached: 0 });
  requests.length = 0;
  return { ...ideas, settings, requests, first };
}

test("an unchanged rerun makes no request", async () => {
  const { run, settings, requests, first } = await afterOneRun();
  const second = await run(settings);
  expect(requests).toEqual([]);
  expect(second.result).toEqual(first.result);
  expect(second.stats).toMatchObject({ calls: 6, cached: 6, requests: 0, tokens: 0 });
});

test("a reply is in the store before a function sees it", async () => {
  const { settings } = await modelServer({ reply: ({ sample }) => `reply-${sample}` });
  const { run, write, spec } = project({
    "main.tot": `use { isKept } from "./kept.ts"
      prompt say() "Speak."
      topology main() { 1 | generate(say(), n: 3) | generate(isKept(it)) }`,
  });
  write(
    "kept.ts",
    `import { readdirSync, readFileSync } from "node:fs";
    const folder = ${JSON.stringify(join(spec.store, "samples"))};
    const segments = () => readdirSync(folder).filter((name) => name.endsWith(".jsonl"));
    export const isKept = (text) =>
      segments().some((name) => readFileSync(folder + "/" + name, "utf8").includes(text));`,
  );
  expect(valuesOf(await run(settings))).toEqual([true, true, true]);
});

test("rewording the last prompt repays only that stage", async () => {
  const { run, write, settings, requests } = await afterOneRun();
  write("main.tot", IDEAS.replace("Polish", "Improve"));
  expect((await run(settings)).stats).toMatchObject({ calls: 6, cached: 3 });
  expect(requests.map(({ prompt }) => prompt.split(" ")[0])).toEqual(Array(3).fill("Improve"));
});

test("a fresh run draws anew, and the next plain run reuses the newest", async () => {
  const { run, settings, first } = await afterOneRun();
  const fresh = await run({ ...settings, fresh: true });
  expect(fresh.stats.cached).toBe(0);
  expect(valuesOf(fresh)).not.toEqual(valuesOf(first));
  expect(valuesOf(await run(settings))).toEqual(valuesOf(fresh));
});

test("an offline run uses the cache, and ends where it would need a request", async () => {
  const { run, settings, requests } = await afterOneRun();
  expect((await run({ ...settings, offline: true })).status).toBe("done");
  const other = await run({ ...settings, offline: true, inputs: { topic: "coffee" } });
  expect(other.status).toBe("failed");
  expect(requests).toEqual([]);
});

test("a run that is not saved reads the store and changes nothing in it", async () => {
  const { run, spec, settings } = await afterOneRun();
  const contents = () => filesUnder(spec.store).map((path) => [path, readFileSync(path, "hex")]);
  const before = contents();
  const reused = await run({ ...settings, save: false });
  const drawn = await run({ ...settings, save: false, seed: 1 });
  expect([reused.stats.cached, drawn.stats.cached, drawn.run]).toEqual([6, 0, null]);
  expect(contents()).toEqual(before);
});

test("a damaged sample is drawn again, and the others are still reused", async () => {
  const { run, spec, settings } = await afterOneRun();
  const [segment] = filesUnder(`${spec.store}/samples`).filter((path) => path.endsWith(".jsonl"));
  writeFileSync(segment, readFileSync(segment).subarray(0, -20));
  expect(await run(settings)).toMatchObject({ status: "done", stats: { calls: 6, cached: 5 } });
});

test("the store hides itself from git, but not a folder of the user's", async () => {
  const { run, read, has, folder, settings } = await afterOneRun();
  expect(read(".thicket/.gitignore")).toBe("*\n");
  await run({ ...settings, store: folder });
  expect(has(".gitignore")).toBe(false);
});

test("a folder with someone else's runs is not taken for a store", async () => {
  const { run, path } = project({ "main.tot": IDEAS, "data/runs/mine.jsonl": "{}" });
  await expect(run({ model: "dry", store: path("data") })).rejects.toThrow("did not make");
});
