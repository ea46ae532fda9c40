import type { Graph } from "../../server/protocol/graph.js";
import { scoreOf } from "../../server/protocol/queries.js";
import { isThought, thoughtCard, type Scene } from "./scene.js";

/**
 * Marks what differs from an earlier run, and adds what only that run had. An id hashes a thought's
 * value and descent, so equal ids are the same thought.
 */
export function markChanges(scene: Scene, earlier: Graph): void {
  for (const card of scene.values()) {
    if (!isThought(card)) continue;
    const before = earlier.thoughts.get(card.id);
    if (!before) card.change = "new";
    else if (scoreOf(before) !== scoreOf(card.node)) {
      card.change = "rescored";
      card.earlierScore = scoreOf(before);
    }
  }
  for (const node of earlier.thoughts.values()) {
    if (!scene.has(node.id)) scene.set(node.id, { ...thoughtCard(earlier, node), change: "gone" });
  }
}

export function countChanges(scene: Scene): Record<"new" | "gone" | "rescored", number> {
  const counts = { new: 0, gone: 0, rescored: 0 };
  for (const card of scene.values()) if (isThought(card) && card.change) counts[card.change] += 1;
  return counts;
}
