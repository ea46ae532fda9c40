import { isAbsolute, relative } from "node:path";
import type { RunEnded } from "../protocol/events.js";
import type { Graph } from "../protocol/graph.js";
import type { RunReport, RunWarning, Stats } from "../protocol/report.js";
import type { Place } from "../protocol/sites.js";

export function reportOf(ended: RunEnded, warnings: RunWarning[], run: string | null): RunReport {
  return {
    status: ended.status,
    result: ended.result.map(({ value, score }) => ({ value, score })),
    stats: ended.stats,
    warnings: warnings.map(({ message, place }) => withPlace(message, place)),
    error: ended.error === undefined ? null : withPlace(ended.error, ended.errorPlace),
    run,
  };
}

/** For a run that has no end of its own. */
export function statsSoFar({ totals, at }: Graph): Stats {
  const { calls, requests, cached, thoughts, rounds, tokens, usd } = totals;
  return { calls, requests, cached, thoughts, rounds, volume: 0, tokens, usd, ms: at };
}

export function withPlace(message: string, place: Place | undefined): string {
  return place ? `${shortPath(place.file)}:${place.start.line}: ${message}` : message;
}

/** Relative to the working directory, where it lies within that. */
export function shortPath(path: string): string {
  if (!isAbsolute(path)) return path;
  const within = relative(process.cwd(), path);
  return within === "" || within.startsWith("..") ? path : within;
}
