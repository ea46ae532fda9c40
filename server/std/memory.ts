// Notes that outlast a run: `use tool { recall, remember } from "std/memory"`.
import { appendFile, mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";

interface Context {
  memoryFolder: string;
}

interface Entry {
  format: number;
  topic: string;
  note: unknown;
}

const FORMAT = 1;
const FILE = "notes.jsonl";

/** A line this short is appended in one write, so runs that share the file never mix theirs. */
const MAX_ENTRY_BYTES = 100_000;

/** Keeps a note under a topic, for later runs to `recall`. Gives the note back. */
export async function remember(this: Context, topic: string, note: unknown): Promise<unknown> {
  if (note === undefined) throw new Error("remember needs a topic and a note.");
  const line = JSON.stringify({ format: FORMAT, topic: asTopic(topic), note } satisfies Entry);
  if (Buffer.byteLength(line) > MAX_ENTRY_BYTES) {
    throw new Error(`A note may take at most ${MAX_ENTRY_BYTES / 1000} kB.`);
  }
  await mkdir(this.memoryFolder, { recursive: true });
  // The line break comes first, so that a line torn by a crash cannot spoil the next.
  await appendFile(join(this.memoryFolder, FILE), `\n${line}`);
  return note;
}

/** The latest `limit` different notes under a topic, oldest first. */
export async function recall(this: Context, topic: string, limit = 10): Promise<unknown[]> {
  const wanted = asTopic(topic);
  const entries = await readEntries(join(this.memoryFolder, FILE));
  const latestFirst = entries.filter((entry) => entry.topic === wanted).reverse();
  const notes = new Map(latestFirst.map(({ note }) => [JSON.stringify(note), note]));
  return [...notes.values()].slice(0, Math.max(0, limit)).reverse();
}

function asTopic(topic: unknown): string {
  if (typeof topic === "string") return topic;
  throw new Error(`A topic must be text, but is ${JSON.stringify(topic)}.`);
}

async function readEntries(path: string): Promise<Entry[]> {
  const text = await readFile(path, "utf8").catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") return "";
    throw error;
  });
  const entries = text.split("\n").flatMap((line) => parseEntry(line.trim()) ?? []);
  if (entries.some(({ format }) => format > FORMAT)) {
    throw new Error(`${path} was written by a newer Thicket. Update Thicket to read it.`);
  }
  return entries;
}

/** Undefined for a line that is blank, torn or still being written. */
function parseEntry(line: string): Entry | undefined {
  try {
    return JSON.parse(line) as Entry;
  } catch {
    return undefined;
  }
}
