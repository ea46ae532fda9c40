// Recorded samples, trials and episodes, replayed through std's topologies.
import { beforeEach, expect, test } from "vitest";
import { needsData, readRecording } from "../support/recordings.js";
import { replayer } from "./replay.js";

beforeEach(needsData);

test("GSM8K: the majority is right in 87 of 200, or 109 with the samples reversed", async () => {
  const replay = await replayer("test/recordings/programs/gsm8k.tot");
  const correct = { forward: 0, reversed: 0 };

  for (const { question, answer, samples, majority } of readRecording(
    "traces/gsm8k_samples.json",
  )) {
    async function majorityOf(ordered) {
      const reply = (_, { position }) => ordered[position].text;
      return (await replay({ inputs: { question }, reply })).values[0];
    }
    const forward = await majorityOf(samples);
    expect(forward).toBe(majority);
    correct.forward += Number(forward === answer);
    correct.reversed += Number((await majorityOf(samples.toReversed())) === answer);
  }
  expect(correct).toEqual({ forward: 87, reversed: 109 });
});

test("Reflexion: 20, 24, 25, 25 and 25 solved after each trial", async () => {
  const replay = await replayer("test/recordings/programs/reflexion.tot");
  const solvedAt = [];

  for (const { answer, trials } of readRecording("traces/reflexion_trials.json")) {
    const script = trials.flatMap(({ reflection, thought, action }) => [
      ...(reflection === undefined ? [] : [reflection]),
      `${thought}\n${action}`,
    ]);
    const run = await replay({ inputs: { expected: answer }, reply: () => script.shift() });
    expect(run.stats.calls).toBe(2 * trials.length - 1);

    const [{ lessons }] = run.values;
    expect(lessons).toEqual(trials.slice(1).map(({ reflection }) => reflection.trim()));
    if (run.status === "done") solvedAt.push(lessons.length + 1);
  }
  const curve = [1, 2, 3, 4, 5].map((trial) => solvedAt.filter((at) => at <= trial).length);
  expect(curve).toEqual([20, 24, 25, 25, 25]);
});

test.for([
  { trims: false, steps: 120, correct: 29 },
  { trims: true, steps: 116, correct: 30 },
])("ReAct, trimming $trims: $steps steps, $correct correct", async ({ trims, ...expected }) => {
  const replay = await replayer("test/recordings/programs/react.tot");
  const totals = { steps: 0, correct: 0 };

  for (const episode of readRecording("traces/react_fever.json")) {
    function reply(text) {
      const [, observations] = JSON.parse(text);
      const { thought, action } = episode.steps[observations.length];
      return `${thought}\nAction:${action}`;
    }
    const run = await replay({ params: { trims }, reply });
    if (!trims) expect(run.values[0] ?? "").toBe(episode.answer);
    totals.steps += run.stats.calls;
    totals.correct += Number(run.values[0] === episode.label);
  }
  expect(totals).toEqual(expected);
});
