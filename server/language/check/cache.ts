const CAPACITY = 256;

interface Entry<T> {
  text: string;
  result: T;
}

/** Remembers, for each of the latest paths, what was computed from the text that it last had. */
export function cachedByText<T>(
  compute: (text: string, path: string, earlier?: Entry<T>) => T,
): (text: string, path: string) => T {
  const latest = new Map<string, Entry<T>>();
  return (text, path) => {
    const known = latest.get(path);
    const entry = known?.text === text ? known : { text, result: compute(text, path, known) };
    latest.delete(path);
    latest.set(path, entry);
    if (latest.size > CAPACITY) latest.delete(latest.keys().next().value ?? path);
    return entry.result;
  };
}
