// The stages that make thoughts: generate, branch, aggregate and refine.
import { describe } from "../../language/operators.js";
import type { CallKey } from "../../protocol/events.js";
import type { Json } from "../../protocol/values.js";
import { nextTurn, Work, type Context } from "../context.js";
import { LocalFailure } from "../errors.js";
import { read } from "../expressions/evaluate.js";
import { subjectOf } from "../expressions/scope.js";
import { later, START, type Clock } from "../thoughts/clock.js";
import * as Flows from "../thoughts/flow.js";
import type { Entry, Flow, Leaf, Thought } from "../thoughts/flow.js";
import { addFailure, addThought, fail, steered, type Origin } from "../thoughts/making.js";
import { ANY_NUMBER, type Thoughts } from "../thoughts/thoughts.js";
import type { Occasion, StageCall } from "./stage-call.js";

export function generate(stage: StageCall): Thoughts {
  const n = stage.count("n", 1);
  const map = n === 1 ? Flows.mapOneToOne : Flows.mapEntries;
  const flow = map(stage.input.flow, (entry) => samples(stage, stage.occasion(entry), n));
  const hasN = stage.args.has("n");
  return stage.input.into(flow, (shape) => ({
    isList: shape.isList || hasN,
    mayBeEmpty: shape.mayBeEmpty,
    mayBeMany: shape.mayBeMany || n > 1,
  }));
}

export function aggregate(stage: StageCall): Thoughts {
  const n = stage.count("n", 1);
  const isPartial = stage.option("partial");

  async function merged(): Promise<Flows.Arrived> {
    const { entries, gaps, clock } = await stage.input.all();
    const thoughts = Flows.thoughtsOf(entries);
    if (gaps[0] && entries.length === 0) return Flows.gap(gaps[0].failure, clock);
    if (gaps[0] && !isPartial) return failOnGap(stage, thoughts, gaps[0], clock);
    if (entries.length === 0) return Flows.nothing(clock);
    const subject = subjectOf({ them: Flows.valuesOf(entries) });
    return samples(stage, { thoughts, subject, clock }, n);
  }
  const isList = stage.args.has("n");
  return stage.input.into(merged(), ({ mayBeEmpty }) => ({ isList, mayBeEmpty, mayBeMany: n > 1 }));
}

/** Merging the rest would pass a part off as the whole. */
export function failOnGap(
  stage: StageCall,
  parents: Thought[],
  { failure }: Flows.Gap,
  clock: Clock,
): Promise<Leaf> {
  const message = `A part is missing, and ${stage.name} is not partial: ${failure.message}`;
  const origin = { parents, site: stage.site, number: 0 };
  const context = stage.at(clock);
  return fail(origin, new LocalFailure(message, failure.kind).passedOn(), context);
}

export function branch(stage: StageCall): Thoughts {
  const max = stage.count("max");
  const role = roleOf(stage);

  async function children(occasion: Occasion, turn: string, only?: number): Promise<Flows.Arrived> {
    const work = new Work(stage.site, "make", occasion.thoughts, turn, 0);
    const context = stage.begin(occasion, work, turn);
    const origin = { parents: occasion.thoughts, site: stage.site, number: only ?? 0, role };
    const again = (number?: number) => children(occasion, nextTurn(turn, "again"), number);
    try {
      const items = asList(await read(stage.argument("items"), context));
      if (items.length > max) stage.run.health.note(stage.site, "branch-cut", String(max));
      const made = items.slice(0, max).flatMap((value, number): Flow[] => {
        if (only !== undefined && number !== only) return [];
        return [accept({ ...origin, number }, value, context) ?? again(number)];
      });
      return made.length > 0 ? made : Flows.nothing(context.trail.clock);
    } catch (error) {
      return reject(origin, LocalFailure.from(error), context) ?? again(only);
    } finally {
      work.end(stage.run);
    }
  }
  const { input, context, run } = stage;
  const flow = Flows.mapEntries(input.flow, (entry) =>
    run.pacer.one(() => children(stage.occasion(entry), context.turn)),
  );
  return input.into(flow, () => ANY_NUMBER);
}

function asList(value: Json): Json[] {
  if (Array.isArray(value)) return value;
  throw new LocalFailure(`branch needs a list, but found ${describe(value)}.`);
}

export function refine(stage: StageCall): Thoughts {
  const max = stage.count("max");
  const hasCondition = stage.args.has("until");
  let wasMet = !hasCondition;

  async function refined(first: Entry): Promise<Leaf> {
    const { subject } = stage.occasion(first);
    let entry = first;
    for (let attempt = 0; ; attempt++) {
      await stage.run.activity.breathe();
      const turn = nextTurn(stage.context.turn, attempt);
      const occasion = standingIn(stage.occasion(entry), subject);
      if (hasCondition) {
        const { value, clock } = await stage.test("until", occasion, turn);
        entry = { ...entry, clock };
        wasMet ||= value === true;
        if (value) return entry;
      }
      if (attempt >= max) return entry;
      const { leaf } = await child(stage, { ...occasion, clock: entry.clock }, attempt, turn);
      entry = leaf.kind === "entry" ? leaf : { ...entry, clock: leaf.clock };
      if (leaf.kind === "gap" && leaf.failure.kind === "budget") return entry;
    }
  }
  const flow = Flows.mapOneToOne(stage.input.flow, (entry) =>
    stage.run.pacer.one(() => refined(entry)),
  );
  return stage.input.into(flow).seeking(stage.site, () => wasMet);
}

/** A refinement keeps the position of the thought that came in. */
function standingIn(occasion: Occasion, original: Occasion["subject"]): Occasion {
  const { names } = original;
  const sourceOf = (name: string) => (name === "index" ? original : occasion.subject);
  return {
    ...occasion,
    subject: { names, read: (name, trail) => sourceOf(name).read(name, trail) },
  };
}

/** `n` children of one occasion. Each goes on as it comes, and only if all fail is there a gap. */
function samples(stage: StageCall, occasion: Occasion, n: number): Flow {
  const { pacer } = stage.run;
  if (n === 1) return pacer.one(() => child(stage, occasion, 0)).then(({ leaf }) => leaf);

  const children = pacer.many(n, (number) => child(stage, occasion, number));
  const survivors = children.map((made) => made.then(withoutGap));
  const verdict = Promise.all(children).then((made): Flows.Arrived => {
    watchForCopies(stage, made);
    const [first] = made;
    if (first?.leaf.kind !== "gap" || made.some(({ leaf }) => leaf.kind !== "gap")) return [];
    return { ...first.leaf, clock: made.map(({ leaf }) => leaf.clock).reduce(later, START) };
  });
  return [...survivors, verdict];
}

function withoutGap({ leaf }: Made): Leaf {
  return leaf.kind === "gap" ? Flows.nothing(leaf.clock) : leaf;
}

function watchForCopies({ run, site }: StageCall, made: Made[]): void {
  const texts = made.flatMap(({ leaf, calls }) =>
    leaf.kind === "entry" ? (run.sampler.textOf(calls?.at(-1)) ?? []) : [],
  );
  if (texts.length > 1) run.health.observe(site, "identical-siblings", new Set(texts).size === 1);
}

interface Made {
  leaf: Leaf;
  calls: CallKey[] | undefined;
}

export async function child(
  stage: StageCall,
  occasion: Occasion,
  number: number,
  turn = stage.context.turn,
): Promise<Made> {
  const work = new Work(stage.site, "make", occasion.thoughts, turn, number);
  const context = stage.begin(occasion, work, turn);
  const origin = { parents: occasion.thoughts, site: stage.site, number, role: roleOf(stage) };
  let leaf: Leaf | Promise<Leaf> | undefined;
  try {
    const value = await read(stage.argument("value"), context);
    if (stage.args.has("parents")) origin.parents = await parentsUsed(stage, value, context);
    leaf = accept(origin, value, context);
  } catch (error) {
    leaf = reject(origin, LocalFailure.from(error), context);
  }
  work.end(stage.run);
  if (!leaf) return child(stage, occasion, number, nextTurn(turn, "again"));
  return { leaf: leaf instanceof Promise ? await leaf : leaf, calls: context.trail.calls };
}

async function parentsUsed(stage: StageCall, value: Json, context: Context): Promise<Thought[]> {
  const offered = context.work?.thoughts ?? [];
  const subject = subjectOf({ it: value, them: offered.map((thought) => thought.value) });
  const scope = context.scope.withSubject(subject);
  const positions = await read(stage.argument("parents"), { ...context, scope });
  if (!Array.isArray(positions)) {
    throw new LocalFailure(`"parents" needs a list, but found ${describe(positions)}.`);
  }
  return [...new Set(positions)].map((position) => {
    const parent = typeof position === "number" ? offered[position] : undefined;
    if (parent) return parent;
    const range = `from 0 to ${offered.length - 1}`;
    throw new LocalFailure(`"parents" needs positions ${range}, but found ${describe(position)}.`);
  });
}

// These two give nothing where a person has asked for another draw.

function accept(origin: Origin, value: Json, context: Context): Leaf | undefined {
  const { run } = context;
  const entry = addThought(origin, value, context);
  const { id, site } = entry.thought;
  if (run.steering.isEmpty || !run.steering.redraws(id)) return steered(entry, run);
  run.emit({ type: "dropped", at: run.now(), thought: id, site, reason: { kind: "person" } });
  return undefined;
}

function reject(
  origin: Origin,
  failure: LocalFailure,
  context: Context,
): Promise<Leaf> | undefined {
  const { id } = addFailure(origin, failure, context);
  return context.run.steering.redraws(id) ? undefined : fail(origin, failure, context);
}

function roleOf(stage: StageCall): string | undefined {
  return stage.option("role")?.toString();
}
