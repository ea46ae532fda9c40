// What thrifty mode saves on the papers' recorded votes and samples, replayed in a seeded order.
import assert from "node:assert/strict";
import { randomLcg, shuffler, sum } from "d3";
import { programOf, runSource } from "../support/engine.js";
import { hasData, readRecording } from "../support/recordings.js";

const shuffled = shuffler(randomLcg(0));
const spreadOut = (tally) => shuffled(tally.flatMap(([value, times]) => Array(times).fill(value)));

const MAJORITY = `input n: int prompt solve() "Solve it."
  topology main() { 0 | generate(solve(), n: n) | majority() }`;
const VOTE = `input n: int prompt pick() -> int "Pick one."
  topology main() { range(5) | branch(it) | vote(pick(), n: n) | keep(1) }`;

function replays() {
  const steps = readRecording("traces/writing_votes.json").flatMap((task) => task.steps);
  const ballots = steps.map(({ votes }) => spreadOut(votes.map((times, at) => [at + 1, times])));
  const puzzles = readRecording("traces/game24_baselines.json");
  const problems = readRecording("traces/gsm8k_samples.json");
  return [
    ["Creative writing, 5 ballots", VOTE, ballots.filter(({ length }) => length > 0)],
    [
      "GSM8K, majority of 4",
      MAJORITY,
      problems.map(({ samples }) => shuffled(samples.map((one) => String(one.answer)))),
    ],
    ["Game of 24 input-output, majority of 100", MAJORITY, puzzles.map(({ io }) => spreadOut(io))],
    [
      "Game of 24 chain of thought, majority of 100",
      MAJORITY,
      puzzles.map(({ cot }) => spreadOut(cot)),
    ],
  ];
}

/** Samples are drawn in the order of their numbers, with or without thrift. */
function replay(program, replies, thrifty) {
  const left = [...replies];
  return runSource(program, { inputs: { n: replies.length }, reply: () => left.shift(), thrifty });
}

export async function measure() {
  if (!hasData) {
    return [
      { work: "All", measured: "skipped: the papers' data is absent", target: "", met: false },
    ];
  }
  const rows = [];
  for (const [work, source, cases] of replays()) {
    const program = programOf(source);
    const pairs = [];
    for (const replies of cases) {
      const [full, thrifty] = [
        await replay(program, replies, false),
        await replay(program, replies, true),
      ];
      assert.deepEqual(thrifty.values, full.values);
      pairs.push({ full: full.stats, thrifty: thrifty.stats });
    }
    const saved = 1 - sum(pairs, (one) => one.thrifty.calls) / sum(pairs, (one) => one.full.calls);
    const added = sum(pairs, (one) => one.thrifty.rounds - one.full.rounds) / pairs.length;
    const measured = `${(saved * 100).toFixed(0)}% of calls saved; ${added.toFixed(1)} rounds added`;
    rows.push({
      work: `${work} (${pairs.length} cases)`,
      measured,
      target: "the same choices",
      met: true,
    });
  }
  return rows;
}
