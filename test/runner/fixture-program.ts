// The program behind test/runner/fixtures, whose replies are scripted here: no model wrote them.
import * as fs from "node:fs";
import { join } from "node:path";
import { FORMAT_VERSION, KEY_SCHEME_VERSION } from "../../server/protocol/events.js";
import { startRun } from "../../server/runner/run.js";

const FILE = "/project/shop.got";
const SOURCE = `input goods: text = "tea"

prompt name(goods) "Name a shop that sells \${goods}."
prompt rate(name) -> int "Rate the name \${name} from 1 to 9."
prompt blend(names) "Blend these names into one: \${names}"

topology main() {
  goods
  | generate(name(it), n: 5)
  | unique
  | score(rate(it))
  | keep(2)
  | aggregate(blend(them))
  | generate(it + " " + ask("What follows " + it + "?"))
}
`;

const NAMES = ["Leaf", "Thé Vert", "Leaf", "The Kettle", "A name that never en"];

function scriptedReply({ request }, sample) {
  const prompt = request.messages.at(-1).content;
  const rating = String((/name (.*) from/.exec(prompt)?.[1].length ?? 0) % 9);
  const text = { Name: NAMES[sample], Rate: rating, Blen: "Leaf Vert" }[prompt.slice(0, 4)];
  const finish = text === NAMES.at(-1) ? "length" : "stop";
  return { text, finish, usage: { input: 10, output: 3 }, usd: 0.0001, ms: 1 };
}

/** Gives the models of a run, which answer by `reply`. */
export function modelsThat(reply) {
  const model = {
    id: "fixture/scripted",
    worstCase: () => ({ tokens: 100, usd: 0.001 }),
    sample(batch) {
      batch.onSent([...batch.seeds.keys()]);
      return batch.seeds.map(async (_, sample) => reply(batch, sample));
    },
  };
  return { model: async () => model };
}

export async function saveFixtures(fixtures) {
  const store = join(fixtures, `format-${FORMAT_VERSION}-keys-${KEY_SCHEME_VERSION}`);
  fs.rmSync(store, { recursive: true, force: true });
  const spec = { file: FILE, sources: { [FILE]: SOURCE }, model: "fixture/scripted", store };
  const models = modelsThat(scriptedReply);
  const waiting = await startRun(spec, { models });
  const finished = await startRun({ ...spec, fresh: true }, { models, ask: async () => "& Co" });
  for (const [name, { run }] of Object.entries({ waiting, finished })) {
    fs.renameSync(run, join(store, "runs", `${name}.jsonl`));
  }
  for (const name of [".gitignore", "reserve"]) fs.rmSync(join(store, name));
  return store;
}
