/** How far an attempt is from `source` sorted: numbers lost or invented, plus pairs out of order. */
export function errors(attempt: number[], source: number[]): number {
  const surplus = new Map<number, number>();
  for (const number of attempt) surplus.set(number, (surplus.get(number) ?? 0) + 1);
  for (const number of source) surplus.set(number, (surplus.get(number) ?? 0) - 1);

  const miscounted = [...surplus.values()].reduce((total, count) => total + Math.abs(count), 0);
  const misplaced = attempt.filter((number, at) => number > (attempt[at + 1] ?? Infinity));
  return miscounted + misplaced.length;
}
