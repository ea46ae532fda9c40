/** Fires on Ctrl-C, or when the system asks the process to end. */
export function interruptSignal(): AbortSignal {
  const interrupt = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"]) process.on(name, () => interrupt.abort());
  return interrupt.signal;
}
