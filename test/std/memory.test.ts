import { join } from "node:path";
import { expect, test } from "vitest";
import { recall, remember } from "../../server/std/memory.js";
import { folderWith } from "./folder.js";

function memoryIn(memoryFolder) {
  return { recall: recall.bind({ memoryFolder }), remember: remember.bind({ memoryFolder }) };
}

test("starts empty, and keeps topics apart", async () => {
  const memory = memoryIn(join(folderWith(), "not yet made"));
  expect(await memory.recall("sql")).toEqual([]);

  expect(await memory.remember("sql", "Quote\nnames.")).toBe("Quote\nnames.");
  await memory.remember("css", { tip: 1 });
  expect(await memory.recall("sql")).toEqual(["Quote\nnames."]);
  expect(await memory.recall("css")).toEqual([{ tip: 1 }]);
});

test("gives the latest different notes, oldest first", async () => {
  const memory = memoryIn(folderWith());
  for (const note of ["a", "b", "c", "a", "a"]) await memory.remember("topic", note);
  expect(await memory.recall("topic")).toEqual(["b", "c", "a"]);
  expect(await memory.recall("topic", 2)).toEqual(["c", "a"]);
  expect(await memory.recall("topic", 0)).toEqual([]);
});

test("loses nothing when many write at once", async () => {
  const folder = folderWith();
  const notes = Array.from({ length: 50 }, (_, at) => `${at} ${"x".repeat(90_000)}`);
  await Promise.all(notes.map((note) => memoryIn(folder).remember("topic", note)));
  expect(new Set(await memoryIn(folder).recall("topic", 100))).toEqual(new Set(notes));
});

test("reads format 1 as an editor saves it, and goes on after a torn line", async () => {
  const saved = '\uFEFF{"format":1,"topic":"t","note":"kept"}\r\n{"format":1,"topic":"t","no';
  const memory = memoryIn(folderWith({ "notes.jsonl": saved }));
  await memory.remember("t", "new");
  expect(await memory.recall("t")).toEqual(["kept", "new"]);
});

test("says what it cannot do", async () => {
  const memory = memoryIn(folderWith({ "notes.jsonl": '{"format":2}' }));
  await expect(memory.recall("t")).rejects.toThrow(/notes.jsonl was written by a newer Thicket/);
  await expect(memory.recall(["t"])).rejects.toThrow('A topic must be text, but is ["t"].');
  await expect(memory.remember("t", "x".repeat(100_000))).rejects.toThrow("at most 100 kB");
  await expect(memory.remember("t")).rejects.toThrow("a topic and a note");
});
