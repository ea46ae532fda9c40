// The border with users' code: frozen values go in, and only JSON comes out.
import { MAX_JSON_DEPTH } from "../../language/limits.js";
import type { ForeignFunction } from "../../language/program.js";
import { count, messageOf } from "../../protocol/text.js";
import type { Json } from "../../protocol/values.js";
import type { Context } from "../context.js";
import { FatalError, LocalFailure } from "../errors.js";
import { after, recovering, type Eventually } from "../eventually.js";
import { DEFAULT_TOOL_SECONDS } from "../limits.js";
import { never } from "../run/activity.js";
import type { Run } from "../run/run.js";

export function callFunction(
  target: ForeignFunction,
  args: Json[],
  { run }: Context,
): Eventually<Json> {
  return recovering(
    () => after(inTime(run.host.callFunction(target, args.map(frozen)), run), asResult),
    (error) => {
      if (error instanceof FatalError) return halt(run, error);
      if (error instanceof LocalFailure) throw error;
      throw new LocalFailure(`${target.name} failed: ${messageOf(error)}`);
    },
  );
}

function inTime(result: unknown, run: Run): Eventually<unknown> {
  if (!(result instanceof Promise)) return result;
  return run.activity.waitFor(within(toolSeconds(run), run, () => result));
}

function asResult(result: unknown): Json {
  if (result === undefined) throw new Error("it returned nothing.");
  return toJson(result);
}

export function toolSeconds(run: Run): number {
  return run.options.toolSeconds ?? DEFAULT_TOOL_SECONDS;
}

/** Ends the run, and leaves the caller's branch where it stands. */
export function halt<T>(run: Run, error: FatalError): Promise<T> {
  run.end(error);
  return never();
}

/** Gives up on a task when its time or the run's is over, whether or not it heeds the signal. */
export async function within<T>(
  seconds: number,
  run: Run,
  task: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = run.newController();
  const { signal } = controller;
  const cancelAlarm = run.activity.stopwatch.after(seconds * 1000, () => {
    controller.abort(new Error(`it took longer than ${count(seconds, "second")}.`));
  });
  try {
    signal.throwIfAborted();
    return await Promise.race([whenAborted(signal), task(signal)]);
  } finally {
    cancelAlarm();
    run.release(controller);
  }
}

function whenAborted(signal: AbortSignal): Promise<never> {
  return new Promise((_, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason), { once: true });
  });
}

export function frozen(value: Json): Json {
  if (typeof value !== "object" || value === null || Object.isFrozen(value)) return value;
  Object.freeze(value);
  for (const part of Object.values(value)) frozen(part);
  return value;
}

/** A copy, so that what the function does to its own object later changes no thought. */
export function toJson(value: unknown, depth = 0): Json {
  if (value === null || value === undefined) return null;
  if (typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value === "number" && Number.isFinite(value)) return value + 0;
  if (depth > MAX_JSON_DEPTH) throw new Error("its result is nested too deeply, or holds itself.");
  if (Array.isArray(value)) return Array.from(value, (item) => toJson(item, depth + 1));
  if (value instanceof Date) return value.toJSON();
  if (Object.prototype.toString.call(value) !== "[object Object]") {
    const what = typeof value === "number" ? value : `a ${Object(value).constructor.name}`;
    throw new Error(`its result holds ${what}, which is not JSON.`);
  }
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  return Object.fromEntries(fields.map(([name, field]) => [name, toJson(field, depth + 1)]));
}
