// `thicket eval`: every configuration on every row.
import type {
  Configuration,
  DetailedReport,
  Outcome,
  Progress,
  Report,
} from "../protocol/evaluation.js";
import { count, excerpt, withCommas } from "../protocol/text.js";
import { showValue } from "../protocol/values.js";
import { labelsOf } from "./configurations.js";
import { Session, type SessionHooks, type Stop } from "./session.js";
import type { Study } from "./study.js";
import { differencesOf, Tally } from "./tally.js";

const INVENTED = "Dry run: the replies were invented, so these figures say nothing about a model.";

export interface EvaluationHooks extends SessionHooks {
  onProgress?(progress: Progress): void;
  /** Outcomes aren't kept, so that memory stays flat. Collect them here for a table of rows. */
  onOutcome?(outcome: Outcome): void;
}

export interface Evaluation {
  report: Report;
  progress: Progress;
  stop?: Stop;
}

export async function evaluate(
  study: Study,
  configurations: Configuration[],
  hooks: EvaluationHooks = {},
): Promise<Evaluation> {
  const session = new Session(study, hooks);
  const total = configurations.length * study.rows.length * study.seeds.length;
  const counter = new Counter(session, total, hooks);
  const tallies = configurations.map((configuration) => new Tally(configuration));
  try {
    await session.run(configurations, study.rows, (outcome) => {
      tallies[outcome.configuration]?.add(outcome);
      hooks.onOutcome?.(outcome);
      counter.add(outcome);
    });
  } finally {
    await session.close();
  }
  const { progress } = counter;
  return {
    report: reportOf(study, tallies, notesOf(session, progress)),
    progress,
    stop: session.stop,
  };
}

export class Counter {
  private done = 0;
  private failed = 0;

  constructor(
    private readonly session: Session,
    private readonly total: number,
    private readonly hooks: EvaluationHooks,
  ) {
    hooks.onProgress?.(this.progress);
  }

  get progress(): Progress {
    const { calls, usd } = this.session.spending;
    return { done: this.done, total: this.total, failed: this.failed, calls, usd };
  }

  add({ error }: Outcome): void {
    this.done++;
    if (error !== undefined) this.failed++;
    this.hooks.onProgress?.(this.progress);
  }
}

export function notesOf({ stop, isResumed }: Session, { done, total }: Progress): string[] {
  if (!stop) return isResumed ? ["Went on from an earlier attempt that had stopped."] : [];
  return [
    `Stopped with ${withCommas(done)} of ${count(total, "run")} finished, and only those are counted. ` +
      `${stop.message} Run it again to go on from here.`,
  ];
}

export function reportOf({ data, grader }: Study, tallies: Tally[], notes: string[]): Report {
  const isPassFail = tallies.every((tally) => tally.isPassFail);
  return {
    data: data.path,
    grading: grader.description,
    isPassFail,
    labels: labelsOf(tallies.map(({ configuration }) => configuration)),
    summaries: tallies.map((tally) => tally.summary(isPassFail)),
    differences: differencesOf(tallies, isPassFail),
    notes: tallies.some((tally) => tally.isInvented) ? [INVENTED, ...notes] : notes,
  };
}

const LONGEST_CELL = 2000;

export function withDetails(study: Study, report: Report, outcomes: Outcome[]): DetailedReport {
  const filled = [...study.subjects.values()].flatMap(({ binding }) => binding.filled);
  const columns = [...new Map(filled.map(({ column }) => [column.position, column])).values()];
  const { expected } = study.grader;
  const rows = [...new Set(outcomes.map(({ row }) => row))]
    .sort((left, right) => left - right)
    .map((row) => ({
      row,
      input: columns
        .map((column) => excerpt(showValue(column.cell(row)), LONGEST_CELL))
        .join(" · "),
      ...(expected && { expected: showValue(expected.cell(row)) }),
    }));
  const inOrder = outcomes.toSorted(
    (left, right) =>
      left.row - right.row || left.seed - right.seed || left.configuration - right.configuration,
  );
  return { ...report, rows, outcomes: inOrder };
}
