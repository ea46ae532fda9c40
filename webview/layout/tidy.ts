// Places a whole graph at once: one sweep down to order it, one back to centre parents.
import { FAMILY_GAP, familiesOf, GAP, type Slot } from "./layers.js";

interface Wish {
  slot: Slot;
  at: number;
  weight: number;
}

/** The weight of a wish that any other may overrule. */
const SLIGHT = 0.001;

export function tidy(layers: Slot[][]): void {
  const families = layers.map((layer) => {
    const ordered = familiesOf(layer);
    grant(
      ordered.flatMap(({ members, pull }) =>
        members.map((slot) => ({ slot, at: pull, weight: slot.item ? 1 : SLIGHT })),
      ),
    );
    return ordered;
  });

  const spans = new Map<Slot, { least: number; most: number }>();
  for (const layer of families.reverse()) {
    const wishes = layer.flatMap(({ members }) => wishesOf(members, spans));
    grant(wishes);
    for (const { slot } of wishes) {
      for (const parent of slot.parents) {
        // A card lines up with its children; a lane that leaves it follows along.
        if (parent.item && !slot.item) continue;
        const span = spans.get(parent);
        if (span) span.most = slot.at;
        else spans.set(parent, { least: slot.at, most: slot.at });
      }
    }
  }
}

/** A parent wishes to face the middle of its children, and a leaf to stay with its siblings. */
function wishesOf(family: Slot[], spans: Map<Slot, { least: number; most: number }>): Wish[] {
  const middleBelow = (slot: Slot) => {
    const span = spans.get(slot);
    return span && (span.least + span.most) / 2;
  };
  let sibling = family.map(middleBelow).find((at) => at !== undefined);
  return family.map((slot) => {
    const at = middleBelow(slot);
    sibling = at ?? sibling;
    return { slot, at: sibling ?? slot.at, weight: at !== undefined && slot.item ? 1 : SLIGHT };
  });
}

/**
 * Moves slots as near to their wishes as order and spacing allow, by least squares. This is
 * isotonic regression: neighbours that would overlap are pooled, in linear time.
 */
function grant(wishes: Wish[]): void {
  const pools: { at: number; weight: number; length: number }[] = [];
  let previous: Slot | undefined;
  for (const { slot, at, weight } of wishes) {
    slot.at = previous ? previous.at + spacing(previous, slot) : 0;
    previous = slot;
    const pool = { at: at - slot.at, weight, length: 1 };
    for (let last = pools.at(-1); last && last.at > pool.at; last = pools.at(-1)) {
      pools.pop();
      pool.at = (pool.at * pool.weight + last.at * last.weight) / (pool.weight + last.weight);
      pool.weight += last.weight;
      pool.length += last.length;
    }
    pools.push(pool);
  }

  let start = 0;
  for (const { at, length } of pools) {
    for (const { slot } of wishes.slice(start, (start += length))) slot.at += Math.round(at);
  }
}

function spacing(a: Slot, b: Slot): number {
  const isApart = a.family !== b.family && a.item && b.item;
  return (a.size + b.size) / 2 + GAP + (isApart ? FAMILY_GAP : 0);
}
