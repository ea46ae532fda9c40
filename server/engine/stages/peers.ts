import { THOUGHT_NAMES } from "../../language/stages.js";
import type { Json } from "../../protocol/values.js";
import type { Subject } from "../expressions/scope.js";
import { later, START, type Clock } from "../thoughts/clock.js";
import { forEachLeaf, valuesOf, type Entry, type Thought } from "../thoughts/flow.js";
import { ANY_NUMBER, Thoughts } from "../thoughts/thoughts.js";
import type { Trail } from "../thoughts/trail.js";

interface Position {
  index: number;
  clock: Clock;
}

/** The thoughts that come into a stage. Only an argument that reads `them` or `index` waits. */
export class Peers {
  private values?: Json[];
  private positions?: Map<Entry, Position>;
  private readonly waiting = new Map<Entry, ((position: Position) => void)[]>();

  constructor(private readonly thoughts: Thoughts) {}

  static of(entries: Entry[]): Peers {
    return new Peers(new Thoughts(entries, ANY_NUMBER));
  }

  /** The names that an argument sees for one of them, or for a thought in that one's place. */
  subject(entry: Entry, inPlaceOf = entry): Subject {
    const read = (name: string, trail: Trail) => {
      if (name === "it") return entry.thought.value;
      if (name === "score") return entry.score;
      if (name === "path") return pathTo(entry.thought);
      return name === "them" ? this.them(trail) : this.index(inPlaceOf, trail);
    };
    return { names: THOUGHT_NAMES.each, read };
  }

  private async them(trail: Trail): Promise<Json> {
    const { entries, clock } = await this.thoughts.all();
    trail.waitUntil(clock);
    return (this.values ??= valuesOf(entries));
  }

  private async index(entry: Entry, trail: Trail): Promise<Json> {
    const known = (this.positions ??= this.startCounting()).get(entry);
    const { index, clock } =
      known ??
      (await new Promise<Position>((resolve) => {
        this.waiting.set(entry, [...(this.waiting.get(entry) ?? []), resolve]);
      }));
    trail.waitUntil(clock);
    return index;
  }

  private startCounting(): Map<Entry, Position> {
    const positions = new Map<Entry, Position>();
    let clock = START;
    void forEachLeaf(this.thoughts.flow, (leaf) => {
      clock = later(clock, leaf.clock);
      if (leaf.kind !== "entry") return;
      const position = { index: positions.size, clock };
      positions.set(leaf, position);
      for (const resolve of this.waiting.get(leaf) ?? []) resolve(position);
    });
    return positions;
  }
}

function pathTo(thought: Thought): Json[] {
  const values = [];
  for (let at: Thought | undefined = thought; at; at = at.parents[0]) values.push(at.value);
  return values.reverse();
}
