// The worked examples of Graph of Thoughts, replayed through std's topologies.
import { beforeEach, expect, test } from "vitest";
import { needsData, readRecording } from "../support/recordings.js";
import { replayer } from "./replay.js";

beforeEach(needsData);

/** Each request holds what earlier steps kept, so a wrong choice asks for something unrecorded. */
async function replayCase(task, entry, inputsOf) {
  const recorded = readRecording("traces/got_worked_examples.json").find((c) => c.task === task);
  const replies = new Map(
    recorded.ops.map(({ op, input, replies }) => [
      JSON.stringify(input ? [op, input] : [op]),
      replies,
    ]),
  );
  const replay = await replayer("test/recordings/programs/worked-examples.got");
  const run = await replay({
    entry,
    inputs: inputsOf(recorded.input),
    reply: (text, { position }) => replies.get(text)[position],
  });
  expect(run.values).toEqual([recorded.result]);
  return run;
}

test("sorting: 5 requests, 31 replies, no error", async () => {
  const run = await replayCase("sorting_032", "sorting", (list) => ({ list }));
  expect(run.stats).toMatchObject({ requests: 5, calls: 31 });
  expect(run.scores).toEqual([0]);
});

test("set intersection: 4 requests, 21 replies, no error", async () => {
  const inputsOf = ([first, second]) => ({ first, second });
  const run = await replayCase("set_intersection_032", "intersection", inputsOf);
  expect(run.stats).toMatchObject({ requests: 4, calls: 21 });
  expect(run.scores).toEqual([0]);
});

test("keyword counting: 8 requests, 50 replies, 2 errors", async () => {
  const countries = [
    ...["Peru", "Argentina", "Brazil", "Iran", "China", "Italy", "France", "United States"],
    ...["Canada", "Australia", "New Zealand", "Ukraine", "Poland", "North Korea", "South Korea"],
  ];
  let story;
  const run = await replayCase("keyword_counting", "counting", (text) => {
    story = text;
    return { story, countries };
  });
  expect(run.stats).toMatchObject({ requests: 8, calls: 50 });

  const misses = countries.map((name) => story.split(name).length - 1 - run.values[0][name]);
  expect(misses.reduce((total, miss) => total + Math.abs(miss), 0)).toBe(2);
});
