import type { RunEvent } from "../protocol/events.js";
import type { RunReport } from "../protocol/report.js";

/** A run under way. Await it for its report, and iterate it for its events. */
export type Run = Promise<RunReport> & AsyncIterable<RunEvent>;

/** Events are kept for as long as the run is, so that every iteration sees them all. */
export function observable(start: (onEvent: (event: RunEvent) => void) => Promise<RunReport>): Run {
  const events: RunEvent[] = [];
  const sleepers: (() => void)[] = [];
  const wakeAll = () => sleepers.splice(0).forEach((wake) => wake());
  let isOver = false;

  const report = start((event) => {
    events.push(event);
    wakeAll();
  }).finally(() => {
    isOver = true;
    wakeAll();
  });

  async function* iterate(): AsyncGenerator<RunEvent> {
    // A refusal is thrown from the loop below, so it is not left unhandled meanwhile.
    report.catch(() => {});
    for (let next = 0; !isOver || next < events.length;) {
      const event = events[next];
      if (!event) {
        await new Promise<void>((wake) => sleepers.push(wake));
        continue;
      }
      next += 1;
      yield event;
    }
    await report;
  }
  return Object.assign(report, { [Symbol.asyncIterator]: iterate });
}
