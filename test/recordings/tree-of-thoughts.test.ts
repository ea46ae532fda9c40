// Driven by GPT-4's recorded replies, our searches must make the choices that the paper's did.
import { beforeEach, expect, test } from "vitest";
import { needsData, readRecording } from "../support/recordings.js";
import { GAME24_PROGRAM, game24Replies, linesOf, solves } from "./game24.js";
import { replayer, visitsOf } from "./replay.js";

beforeEach(needsData);

test("Game of 24: all 200 selections, and 35 of 50 puzzles solved", async () => {
  const puzzles = readRecording("traces/game24_tot.json");
  const reply = game24Replies(puzzles);
  const replay = await replayer(GAME24_PROGRAM);
  const totals = { selections: 0, solved: 0, firstIsRight: 0, requests: 0, rounds: 0 };

  for (const { input, steps } of puzzles) {
    const run = await replay({ inputs: { puzzle: input }, reply });
    steps.forEach(({ parents, selected }, level) => {
      const candidates = parents.flatMap(({ state, proposals }) =>
        proposals.map((proposal) => [...linesOf(state), proposal]),
      );
      const kept = visitsOf(run).filter((lines) => lines.length === level + 1);
      expect(kept).toEqual(selected.map((at) => candidates[at]));
      totals.selections += 1;
    });

    const verdicts = run.values.map((lines) => solves(input, lines.at(-1)));
    totals.solved += Number(verdicts.includes(true));
    totals.firstIsRight += Number(verdicts[0]);
    totals.requests += run.stats.requests;
    totals.rounds = Math.max(totals.rounds, run.stats.rounds);
  }
  const requests = 800 + 3487;
  expect(totals).toEqual({ selections: 200, solved: 35, firstIsRight: 32, requests, rounds: 8 });
});

test("crosswords: 1,000 visits in order, and 65 of 100 words", async () => {
  const answers = readRecording("inputs/mini0505.json").map(([, letters]) => letters);
  const replay = await replayer("test/recordings/programs/crosswords.tot");
  const totals = { visits: 0, letters: 0, words: 0, games: 0 };

  for (const game of readRecording("traces/crosswords_dfs.json")) {
    const run = await replay({ reply: crosswordReplies(game) });
    const paths = visitsOf(run).map((state) => state.path);
    expect(paths).toEqual(game.visits.map((visit) => visit.path));
    expect(run.values[0].path).toEqual(game.result.path);

    const right = answers[game.index].map((letter, cell) => letter === run.values[0].board[cell]);
    totals.visits += paths.length;
    totals.letters += right.filter(Boolean).length;
    totals.words += SLOTS.filter((cells) => cells.every((cell) => right[cell])).length;
    totals.games += Number(right.every(Boolean));
  }
  expect(totals).toEqual({ visits: 1000, letters: 210, words: 65, games: 2 });
});

test("creative writing: the example's votes choose as recorded in all 100 steps", async () => {
  const replay = await replayer("examples/papers/creative-writing.tot");
  const inputs = readRecording("traces/writing_votes.json");
  expect(inputs.flatMap((input) => input.steps)).toHaveLength(100);

  for (const { steps } of inputs) {
    const [plans, passages] = steps;
    function reply(text, { position }) {
      if (text.includes("Option 1:\npassage")) return ballotsOf(passages)[position];
      if (text.includes("Option 1:\nplan")) return ballotsOf(plans)[position];
      const plan = /plan \d$/.exec(text);
      return plan ? `passage ${position} from ${plan}` : `plan ${position}`;
    }
    const { values } = await replay({ reply });
    expect(values).toEqual([`passage ${passages.selected} from plan ${plans.selected}`]);
  }
});

const LINE = [0, 1, 2, 3, 4];
const SLOTS = LINE.flatMap((line) => [
  LINE.map((column) => line * 5 + column),
  LINE.map((row) => row * 5 + line),
]);

function crosswordReplies({ proposals, visits }) {
  const replies = new Map();
  for (const { board, status, candidates } of proposals) {
    const moves = candidates.map(([move, score]) => ({ move, score }));
    replies.set(JSON.stringify(["propose", board, status]), moves);
  }
  for (const { path, ...counts } of visits) replies.set(JSON.stringify(["judge", path]), counts);
  return (text) => replies.get(text) ?? Promise.reject(new Error(`Not recorded: ${text}`));
}

/** Five ballots with this tally. Those that the paper's program could not read name no option. */
function ballotsOf({ votes }) {
  const cast = votes.flatMap((count, option) => Array(count).fill(option + 1));
  return [...cast, ...Array(5 - cast.length).fill(0)];
}
