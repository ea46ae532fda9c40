import type * as Ast from "../language/ast.js";
import type { WorkId } from "../protocol/events.js";
import type { Site } from "../protocol/sites.js";
import type { Scope } from "./expressions/scope.js";
import { idOf } from "./hash.js";
import type { Run } from "./run/run.js";
import type { Clock } from "./thoughts/clock.js";
import { idsOf, type Thought } from "./thoughts/flow.js";
import { Trail } from "./thoughts/trail.js";

/** Where an expression is being evaluated: in the source, in the run and in the graph. */
export interface Context {
  readonly run: Run;
  readonly scope: Scope;
  readonly trail: Trail;
  /** The path of loop, call and expansion counts that led here. */
  readonly turn: string;
  /** The counts of the comprehensions entered since then. */
  readonly iteration: string;
  /** The innermost evaluation of a stage's argument, however many calls ago. */
  readonly work: Work | undefined;
  /** Whether this is that argument itself, with no call between. */
  readonly isInArgument: boolean;
  readonly activation: Activation;
  /** Set while a debugger evaluates, which must start nothing. */
  readonly isInspecting: boolean;
}

/** A topology's call, or one turn of a stage's block. */
export interface Activation {
  readonly name: string;
  /** The enclosing topology or prompt. */
  readonly declaration: Site;
  /** The call or stage that started it, and the context there. */
  readonly from?: { site: Site; context: Context };
  readonly body?: Ast.Block;
  /** Orders it among that stage's turns, for a debugger. */
  readonly position: readonly number[];
  readonly depth: number;
}

/** One evaluation of a stage's argument, for some thoughts. */
export class Work {
  /** Set once it has had to wait for a call, and so shows in the view. */
  announcedId?: WorkId;
  private hash?: string;

  constructor(
    readonly site: Site,
    readonly purpose: "make" | "judge",
    readonly thoughts: readonly Thought[],
    /** Tells it from the stage's other evaluations of these thoughts. */
    private readonly turn: string,
    /** Its sample number. */
    readonly number: number,
  ) {}

  /** Shared by the evaluations that differ only in number. Their samples travel together. */
  get family(): string {
    return (this.hash ??= idOf(`${idsOf(this.thoughts).join()}|${this.site.id}|${this.turn}`));
  }

  get id(): WorkId {
    return `${this.family}.${this.number}`;
  }

  announce(run: Run): WorkId {
    if (this.announcedId !== undefined) return this.announcedId;
    const { id, site, purpose } = this;
    const thoughts = idsOf(this.thoughts);
    run.emit({ type: "work", at: run.now(), id, site: site.id, purpose, thoughts });
    return (this.announcedId = id);
  }

  end(run: Run): void {
    if (this.announcedId === undefined) return;
    run.emit({ type: "work-ended", at: run.now(), id: this.announcedId });
  }
}

/** `{ ...from, ...changes }`, spelt out: the spread took a fifth of a deep run's time. */
export function derive(from: Context, changes: Partial<Omit<Context, "run">>): Context {
  return {
    run: from.run,
    scope: changes.scope ?? from.scope,
    trail: changes.trail ?? from.trail,
    turn: changes.turn ?? from.turn,
    iteration: changes.iteration ?? from.iteration,
    work: changes.work ?? from.work,
    isInArgument: changes.isInArgument ?? from.isInArgument,
    activation: changes.activation ?? from.activation,
    isInspecting: changes.isInspecting ?? from.isInspecting,
  };
}

/** A line of evaluation that goes on beside this one. */
export function fork(context: Context, clock: Clock = context.trail.clock): Context {
  return derive(context, { trail: new Trail(clock) });
}

export function nextTurn(turn: string, step: string | number): string {
  const next = `${turn}/${step}`;
  // Deep recursion would otherwise make every id slower to hash than the last.
  return next.length > 120 ? idOf(next) : next;
}

/** The turn of something that must differ for each evaluation and comprehension item around it. */
export function ownTurn({ turn, iteration, work, isInArgument }: Context): string {
  if (isInArgument && work) return nextTurn(turn, work.id + iteration);
  return iteration === "" ? turn : nextTurn(turn, iteration);
}

/** The context of a pipeline or body that starts here. */
export function enter(context: Context, turn = ownTurn(context)): Context {
  return derive(context, { turn, iteration: "", isInArgument: false });
}
