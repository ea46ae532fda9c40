/** Calls `compute` again only when one of its arguments differs from the last call's. */
export function memo<Args extends unknown[], Result>(
  compute: (...args: Args) => Result,
): (...args: Args) => Result {
  let last: { args: Args; result: Result } | undefined;
  return (...args) => {
    if (!last || last.args.some((arg, index) => arg !== args[index])) {
      last = { args, result: compute(...args) };
    }
    return last.result;
  };
}

/** Calls `draw` only when one of the keys differs, so that focus and selected text survive. */
export function whenChanged(draw: () => void): (...keys: unknown[]) => void {
  return memo(draw);
}
