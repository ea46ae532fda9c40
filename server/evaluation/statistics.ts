// 95% intervals. A row is the unit: its repeats are averaged first, since they aren't independent.
import type { Difference, Interval } from "../protocol/evaluation.js";

const Z = 1.959964;

/** Student's t at 97.5% for 1 to 4 degrees of freedom, where the series below is too rough. */
const SMALL_T = [12.706, 4.303, 3.182, 2.776];

export function meanOf(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

export function intervalOf(scores: number[], isPassFail: boolean): Interval | null {
  if (scores.length === 0) return null;
  return isPassFail ? wilson(meanOf(scores), scores.length) : student(scores);
}

/** Unlike the textbook interval, this one has width where every row passes or every row fails. */
function wilson(share: number, size: number): Interval {
  const weight = Z ** 2 / size;
  const centre = (share + weight / 2) / (1 + weight);
  const reach = (Z * Math.sqrt((share * (1 - share) + weight / 4) / size)) / (1 + weight);
  return [share === 0 ? 0 : centre - reach, share === 1 ? 1 : centre + reach];
}

function student(values: number[]): Interval | null {
  const freedom = values.length - 1;
  if (freedom < 1) return null;
  const mean = meanOf(values);
  const variance = (meanOf(values.map((value) => (value - mean) ** 2)) * values.length) / freedom;
  const reach = criticalT(freedom) * Math.sqrt(variance / values.length);
  return [mean - reach, mean + reach];
}

/** The Cornish-Fisher series. */
function criticalT(freedom: number): number {
  return (
    SMALL_T[freedom - 1] ?? Z + 2.3723 / freedom + 2.8225 / freedom ** 2 + 2.5558 / freedom ** 3
  );
}

/** `gaps` holds, for each row, one configuration's score less the other's. */
export function pairedDifference(
  gaps: number[],
  isPassFail: boolean,
): Omit<Difference, "better" | "worse"> {
  const wins = gaps.filter((gap) => gap > 0).length;
  const losses = gaps.filter((gap) => gap < 0).length;
  const estimate = isPassFail ? bonettPrice(gaps) : student(gaps);
  // Few rows can look decisive by chance, so the interval keeps zero until a sign test agrees.
  const isTooFew = (isPassFail || wins + losses < 6) && signTest(wins, losses) >= 0.05;
  const interval: Interval | null =
    estimate && isTooFew ? [Math.min(estimate[0], 0), Math.max(estimate[1], 0)] : estimate;
  const isWithinNoise = interval === null || (interval[0] <= 0 && interval[1] >= 0);
  return { mean: meanOf(gaps), interval, wins, losses, isWithinNoise };
}

/** The usual interval, after adding one row that each side wins. */
function bonettPrice(gaps: number[]): Interval {
  const padded = [...gaps, 1, -1];
  const mean = meanOf(padded);
  const reach = Z * Math.sqrt((meanOf(padded.map((gap) => gap ** 2)) - mean ** 2) / padded.length);
  return [Math.max(-1, mean - reach), Math.min(1, mean + reach)];
}

/** The chance of a split at least this uneven between equals. */
function signTest(wins: number, losses: number): number {
  const size = wins + losses;
  let logChance = -size * Math.LN2;
  let tail = 0;
  for (let fewer = 0; fewer <= Math.min(wins, losses); fewer++) {
    tail += Math.exp(logChance);
    logChance += Math.log((size - fewer) / (fewer + 1));
  }
  return Math.min(1, 2 * tail);
}
