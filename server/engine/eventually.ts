// Most expressions wait for nothing, and a promise for each would cost more than its work does.

/** A value that may have to be waited for. What gives one may throw, or else reject. */
export type Eventually<T> = T | Promise<T>;

export function after<T, U>(
  value: Eventually<T>,
  next: (value: T) => Eventually<U>,
): Eventually<U> {
  return value instanceof Promise ? value.then(next) : next(value);
}

/** A `catch` for both ways in which the task can fail. */
export function recovering<T>(
  task: () => Eventually<T>,
  recover: (error: unknown) => Eventually<T>,
): Eventually<T> {
  try {
    const value = task();
    return value instanceof Promise ? value.catch(recover) : value;
  } catch (error) {
    return recover(error);
  }
}

/** Turns a throw into a rejection, for a result that is looked at later. */
export function neverThrowing<T>(task: () => Eventually<T>): Eventually<T> {
  try {
    return task();
  } catch (error) {
    return Promise.reject(error);
  }
}

export function allOf<T>(values: Eventually<T>[]): Eventually<T[]> {
  return areKnown(values) ? values : Promise.all(values);
}

export function areKnown<T>(values: Eventually<T>[]): values is T[] {
  return !values.some((value) => value instanceof Promise);
}
