// The schedules that expand one thought at a time. They differ only in what they take next.
import { meritOf } from "../stages/ranking.js";
import type { Entry } from "../thoughts/flow.js";
import type { Exploration } from "./exploration.js";

export interface Candidate {
  readonly entry: Entry;
  readonly depth: number;
  /** Higher is better; minus infinity without a score. */
  readonly merit: number;
  expansions: number;
}

export interface Agenda {
  next(): Candidate | undefined;
  /** Reports on the last candidate taken: its survivors, best first, or none. */
  add(children: Candidate[]): void;
}

/** `luck` is the place that an agenda's random choices hash. */
export type AgendaMaker = (roots: Candidate[], luck: string) => Agenda;

export async function followAgenda(exploration: Exploration, start: AgendaMaker): Promise<void> {
  const { run, site, context } = exploration.stage;
  const candidate = (entry: Entry, depth: number): Candidate => {
    return { entry, depth, merit: meritOf(entry.score, exploration.by), expansions: 0 };
  };
  const roots = exploration.roots.map((entry) => candidate(entry, 0));
  const agenda = start(roots, `${run.seed}|${site.id}|${context.turn}`);

  for (let next = agenda.next(); next; next = agenda.next()) {
    const { depth, expansions } = next;
    let parents = [next.entry];
    // The start is no survivor, so expanding it the first time takes no step.
    if (depth > 0 || expansions > 0) {
      if (exploration.stepsLeft <= 0) return;
      if (expansions > 0) exploration.revisit();
      else parents = await exploration.visit(parents, depth);
    }

    let children: Entry[] = [];
    if (parents.length > 0 && exploration.isWorthExpanding(depth)) {
      next.expansions += 1;
      children = await exploration.expand(parents, depth, `${next.entry.thought.id}.${expansions}`);
      if (exploration.hasGoals) return;
    }
    const survivors = await exploration.survivors(children);
    agenda.add(survivors.map((entry) => candidate(entry, depth + 1)));
  }
  exploration.noteExhausted();
}

export function depthFirst(roots: Candidate[]): Agenda {
  const stack = roots.toReversed();
  return {
    next: () => stack.pop(),
    add(children) {
      for (const child of children.toReversed()) stack.push(child);
    },
  };
}

export function bestFirst(roots: Candidate[]): Agenda {
  const unexpanded = roots.toReversed();
  /** Worst first; of equals, the earlier is nearer the end. */
  const queue: Candidate[] = [];
  return {
    next: () => unexpanded.pop() ?? queue.pop(),
    add(children) {
      for (const child of children) queue.splice(countWorse(queue, child.merit), 0, child);
    },
  };
}

function countWorse(queue: Candidate[], merit: number): number {
  let [low, high] = [0, queue.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((queue[middle]?.merit ?? Infinity) < merit) low = middle + 1;
    else high = middle;
  }
  return low;
}
