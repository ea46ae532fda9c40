// The first step of a layout: which layer everything is in, and what joins it to the one before.

/** Something to lay out. Its parents, and what it read, come before it. */
export interface Item {
  id: string;
  parents: string[];
  reads: string[];
  /** Siblings with the same `group` stay together, in the order of `number`. */
  group: string;
  number: number;
  /** It takes only `SLIM_SIZE` across its layer. */
  isSlim?: boolean;
  /** It gives way to anything that wants its place. */
  isPlaceholder?: boolean;
  /** The placeholder whose place it takes. */
  succeeds?: string;
}

/** Room in a layer, for an item or for a long edge to pass through. */
export interface Slot {
  id: string;
  item?: Item;
  layer: number;
  /** Shared by siblings. */
  family: string;
  /** Its centre and its extent across the layer. */
  at: number;
  size: number;
  /** Where its edges come from: the layer before, but for edges too long to be given lanes. */
  parents: Slot[];
  reads: Slot[];
}

/** The space between neighbours in a layer, and more between families. */
export const GAP = 12;
export const FAMILY_GAP = 10;

/** Slim items are drawn a little into the gaps, so that they pack closer than the rest. */
export const SLIM_SIZE = 24;
const SLIM_SLOT = 17;

const LANE_SIZE = 2;
const LONGEST_LANE = 12;

export function layersOf(items: Iterable<Item>, size: number): Slot[][] {
  const layers: Slot[][] = [];
  const slots = new Map<string, Slot>();
  const laneAfter = new Map<Slot, Slot>();

  const add = (slot: Slot) => (layers[slot.layer] ??= []).push(slot);

  /** All long edges from one source share its lane, which keeps their number linear. */
  const extend = (source: Slot, layer: number): Slot => {
    if (layer - source.layer > LONGEST_LANE) return source;
    let end = source;
    while (end.layer < layer) {
      let lane = laneAfter.get(end);
      if (!lane) {
        const id = `lane:${end.layer}:${source.id}`;
        const parents = [end];
        lane = { id, layer: end.layer + 1, family: id, at: 0, size: LANE_SIZE, parents, reads: [] };
        laneAfter.set(end, lane);
        add(lane);
      }
      end = lane;
    }
    return end;
  };

  const find = (ids: string[]): Slot[] => {
    const found: Slot[] = [];
    for (const id of ids.length > 1 ? new Set(ids) : ids) {
      const slot = slots.get(id);
      if (slot) found.push(slot);
    }
    return found;
  };

  for (const item of items) {
    const parents = find(item.parents);
    const reads = find(withoutParents(item));
    let layer = 0;
    for (const source of parents) layer = Math.max(layer, source.layer + 1);
    for (const source of reads) layer = Math.max(layer, source.layer + 1);
    const slot: Slot = {
      id: item.id,
      item,
      layer,
      family: `${item.parents.join()} ${item.group}`,
      at: 0,
      size: item.isSlim ? SLIM_SLOT : size,
      parents: parents.map((source) => extend(source, layer - 1)),
      reads: reads.map((source) => extend(source, layer - 1)),
    };
    slots.set(item.id, slot);
    add(slot);
  }
  return layers;
}

function withoutParents({ parents, reads }: Item): string[] {
  if (reads.length === 0) return reads;
  const isParent = new Set(parents);
  return reads.filter((id) => !isParent.has(id));
}

/** The middle of where a slot's edges come from. */
export function pullOn({ parents, reads }: Slot): number {
  const sources = parents.length > 0 ? parents : reads;
  return sources.reduce((sum, { at }) => sum + at, 0) / Math.max(1, sources.length);
}

/** Slots as families, each in its own order, and the families in their parents' order. */
export function familiesOf(slots: Slot[]): { members: Slot[]; pull: number }[] {
  const families = new Map<string, { members: Slot[]; pull: number }>();
  for (const slot of slots) {
    const family = families.get(slot.family);
    if (family) family.members.push(slot);
    else families.set(slot.family, { members: [slot], pull: pullOn(slot) });
  }
  for (const { members } of families.values()) {
    members.sort((a, b) => (a.item?.number ?? 0) - (b.item?.number ?? 0));
  }
  const laneLast = ([first]: Slot[]) => (first?.item ? 0 : 1);
  return [...families.values()].sort(
    (a, b) => a.pull - b.pull || laneLast(a.members) - laneLast(b.members),
  );
}
