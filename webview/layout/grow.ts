// Places what is new in a growing graph, without moving anything that has a place already.
import { bisector } from "d3";
import { familiesOf, GAP, type Slot } from "./layers.js";

/** Where each slot was last put across its layer, and each layer along the flow, by id. */
export type Places = Map<string, number>;

interface Stretch {
  from: number;
  to: number;
}

const byEnd = bisector((stretch: Stretch) => stretch.to);

/** The stretches of one layer that are taken, in order, with those that touch joined. */
class Room {
  private readonly taken: Stretch[] = [];

  /** Takes the stretch round `at`, unless some of it is taken. */
  take(at: number, size: number): boolean {
    const stretch = { from: at - size / 2, to: at + size / 2 };
    let index = byEnd.right(this.taken, stretch.from);
    const [before, after] = [this.taken[index - 1], this.taken[index]];
    if (after && after.from < stretch.to) return false;

    let joined = 0;
    if (before && stretch.from - before.to <= GAP) {
      stretch.from = before.from;
      index -= 1;
      joined += 1;
    }
    if (after && after.from - stretch.to <= GAP) {
      stretch.to = after.to;
      joined += 1;
    }
    this.taken.splice(index, joined, stretch);
    return true;
  }

  /** The centre of the free stretch that is nearest to `wish`. */
  find(wish: number, size: number): number {
    const half = size / 2;
    let after = wish;
    for (let index = byEnd.right(this.taken, wish - half); ; index++) {
      const next = this.taken[index];
      if (!next || next.from >= after + half) break;
      after = next.to + half;
    }
    let before = wish;
    for (let index = byEnd.right(this.taken, wish + half); index >= 0; index--) {
      const next = this.taken[index];
      if (!next || next.from >= before + half) continue;
      if (next.to <= before - half) break;
      before = next.from - half;
    }
    return wish - before < after - wish ? before : after;
  }
}

export function grow(layers: Slot[][], places: Places): void {
  for (const layer of layers) {
    const room = new Room();
    const lasting = layer.filter(({ item }) => !item?.isPlaceholder);
    const passing = layer.filter(({ item }) => item?.isPlaceholder);
    settle(lasting, room, places);
    settle(passing, room, places);
  }
}

function settle(slots: Slot[], room: Room, places: Places): void {
  const returning: Slot[] = [];
  const fresh: Slot[] = [];
  for (const slot of slots) {
    const at = places.get(slot.id);
    slot.at = at ?? 0;
    (at === undefined ? fresh : returning).push(slot);
  }
  for (const slot of returning.sort((a, b) => a.at - b.at)) {
    if (!room.take(slot.at, slot.size + GAP)) fresh.push(slot);
  }

  const homeless = inherit(fresh, room, places);
  for (const { members, pull } of familiesOf(homeless)) {
    const size = members.reduce((sum, slot) => sum + slot.size + GAP, 0);
    const centre = room.find(Math.round(pull), size);
    room.take(centre, size);
    let edge = centre - size / 2;
    for (const slot of members) {
      slot.at = edge + (slot.size + GAP) / 2;
      edge += slot.size + GAP;
    }
  }
}

/** Gives a placeholder's place to its only successor. Returns the slots that still need one. */
function inherit(slots: Slot[], room: Room, places: Places): Slot[] {
  const successors = new Map<string | undefined, number>();
  for (const { item } of slots) {
    successors.set(item?.succeeds, (successors.get(item?.succeeds) ?? 0) + 1);
  }
  return slots.filter((slot) => {
    const placeholder = slot.item?.succeeds;
    const at = placeholder && successors.get(placeholder) === 1 && places.get(placeholder);
    if (typeof at !== "number" || !room.take(at, slot.size + GAP)) return true;
    slot.at = at;
    return false;
  });
}
