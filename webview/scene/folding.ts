import { isThought, type Card, type FoldedCard, type Scene } from "./scene.js";

/** The thoughts that lead nowhere: dropped or failed, or with only such thoughts below them. */
function deadEndsOf(scene: Scene): Set<string> {
  const dead = new Set<string>();
  const needed = new Set<string>();
  const hasChildren = new Set<string>();
  const cards = [...scene.values()];
  for (const { thought } of cards[0]?.graph.ended?.result ?? []) needed.add(thought);

  for (const card of cards.reverse()) {
    const isLost = card.state === "dropped" || card.state === "failed" || hasChildren.has(card.id);
    if (isLost && card.parents.length > 0 && !needed.has(card.id)) dead.add(card.id);
    else for (const id of [...card.parents, ...card.reads]) needed.add(id);
    for (const id of card.parents) hasChildren.add(id);
  }
  return dead;
}

/** The scene with one card in place of each family's dead ends, but for those in `unfolded`. */
export function foldDropped(scene: Scene, unfolded: string[]): Scene {
  const dead = deadEndsOf(scene);
  const opened = new Set(unfolded);
  const folded: Scene = new Map();
  const foldOf = new Map<string, FoldedCard>();

  const findFold = ({ parents, site, graph }: Card): FoldedCard | undefined => {
    const above = parents.map((parent) => foldOf.get(parent)).find(Boolean);
    const id = `folded:${parents.join()}`;
    if (above || opened.has(id)) return above;
    const existing = folded.get(id);
    if (existing?.state === "folded") return existing;
    const fold: FoldedCard = { id, parents, reads: [], site, graph, state: "folded", hidden: [] };
    folded.set(id, fold);
    return fold;
  };

  for (const card of scene.values()) {
    const fold = dead.has(card.id) ? findFold(card) : undefined;
    if (fold && isThought(card)) {
      fold.hidden.push(card);
      foldOf.set(card.id, fold);
    } else {
      folded.set(card.id, card);
    }
  }
  return folded;
}

export function foldHiding(scene: Scene, id: string): FoldedCard | undefined {
  for (const card of scene.values()) {
    if (card.state === "folded" && card.hidden.some((hidden) => hidden.id === id)) return card;
  }
}
