import { expect, test } from "vitest";
import { intervalOf, pairedDifference } from "../../server/evaluation/statistics.js";

const times = (count, value) => Array(count).fill(value);
const near = (...ends) => ends.map((end) => expect.closeTo(end, 3));

test("a share has Wilson's interval, which has width even when every row passes", () => {
  expect(intervalOf([...times(87, 1), ...times(113, 0)], true)).toEqual(near(0.3682, 0.5043));
  expect(intervalOf(times(10, 1), true)).toEqual(near(0.7225, 1));
});

test("other grades have Student's interval, and one row has none", () => {
  expect(intervalOf([1, 2, 3], false)).toEqual(near(2 - 4.303 / 3 ** 0.5, 2 + 4.303 / 3 ** 0.5));
  expect(intervalOf([1, 2, 3, 4, 5, 6, 7, 8, 9, 10], false)).toEqual(near(3.334, 7.666));
  expect(intervalOf([3], false)).toBeNull();
});

test.each([
  [0, 0, 50, true],
  [5, 0, 0, true],
  [6, 0, 94, false],
  [12, 8, 80, true],
  [30, 10, 160, false],
  [3000, 2950, 0, true],
])("%i wins, %i losses and %i ties: within noise is %s", (wins, losses, ties, isWithinNoise) => {
  const gaps = [...times(wins, 1), ...times(losses, -1), ...times(ties, 0)];
  expect(pairedDifference(gaps, true)).toMatchObject({ wins, losses, isWithinNoise });
});
