const COMPARISONS: Record<string, (hits: number, count: number) => boolean> = {
  "": (hits, count) => hits === count,
  "=": (hits, count) => hits === count,
  "==": (hits, count) => hits === count,
  ">": (hits, count) => hits > count,
  ">=": (hits, count) => hits >= count,
  "<": (hits, count) => hits < count,
  "<=": (hits, count) => hits <= count,
  "%": (hits, count) => hits % count === 0,
};

/** Reads a hit condition such as `3`, `>= 3` or `% 3`. Undefined where it is none of these. */
export function hitTest(condition: string): ((hits: number) => boolean) | undefined {
  const [, operator = "", count] = /^([=<>%]*) *(\d+)$/.exec(condition.trim()) ?? [];
  const compare = COMPARISONS[operator];
  if (!compare || count === undefined) return undefined;
  return (hits) => compare(hits, Number(count));
}
