// Beam and breadth-first search, which hand the block a whole level at a time.
import type { Entry, Thought } from "../thoughts/flow.js";
import type { Exploration } from "./exploration.js";

export async function byLevels(
  exploration: Exploration,
  width: "per level" | "per expansion",
): Promise<void> {
  let level = exploration.roots;
  for (let depth = 0; level.length > 0 && exploration.isWorthExpanding(depth); depth++) {
    const children = await exploration.expand(level, depth, depth);
    if (exploration.hasGoals) return;

    const survivors: Entry[][] = [];
    for (const rivals of width === "per level" ? [children] : byParent(children, level)) {
      survivors.push(await exploration.survivors(rivals));
    }
    level = await exploration.visit(survivors.flat(), depth + 1);
  }
  exploration.noteExhausted();
}

/** The block may take several steps, so a child's parent is its nearest ancestor in the level. */
function byParent(children: Entry[], level: Entry[]): Entry[][] {
  const families = new Map<Thought | undefined, Entry[]>(level.map(({ thought }) => [thought, []]));
  families.set(undefined, []);
  for (const child of children) {
    let ancestor: Thought | undefined = child.thought;
    while (!families.has(ancestor)) ancestor = ancestor?.parents[0];
    families.get(ancestor)?.push(child);
  }
  return [...families.values()];
}
