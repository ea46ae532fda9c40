/** Calls `work` once, `ms` after the first of any number of calls to `soon`. */
export function throttle(ms: number, work: () => unknown) {
  let timer: NodeJS.Timeout | undefined;
  return {
    soon: () => {
      timer ??= setTimeout(() => {
        timer = undefined;
        work();
      }, ms);
    },
    dispose: () => clearTimeout(timer),
  };
}
