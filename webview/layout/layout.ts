// A layered layout. It never recurses, and but for sorting it takes linear time.
import { boundsOf, type Direction, type Point, type Rect, type Size } from "./geometry.js";
import { grow, type Places } from "./grow.js";
import { layersOf, SLIM_SIZE, type Item, type Slot } from "./layers.js";
import { tidy } from "./tidy.js";

export interface Shape extends Size {
  direction: Direction;
  /** The least space between layers. */
  gap: number;
}

/** An item's centre. */
export interface Box extends Point {
  id: string;
  layer: number;
  height: number;
}

export interface Link {
  id: string;
  /** The parents of a merge `join` at one point, from which its children `fork`. */
  kind: "parent" | "reads" | "join" | "fork";
  sources: string[];
  targets: string[];
  /** Its ends and, between them, the ends of each lane that it runs along. */
  points: Point[];
}

export interface Layout {
  shape: Shape;
  boxes: Map<string, Box>;
  /** Each in order across the layer. */
  layers: Box[][];
  links: Link[];
  bounds: Rect;
}

const MERGE_GAP = 84;
const WIDEST_GAP = 160;

/** A gap is widened until its edges run no steeper than this. */
const STEEPEST = 12;

/** How far before its children a merge's parents meet. */
const JUNCTION_OFFSET = 32;

/** With no `places` yet, it is tidy; after that, everything keeps its place. Updates `places`. */
export function layOut(items: Iterable<Item>, shape: Shape, places: Places = new Map()): Layout {
  const slots = layersOf(items, shape.direction === "right" ? shape.height : shape.width);
  if (places.size === 0) tidy(slots);
  else grow(slots, places);

  const axes = axesOf(shape, slots, places);
  const boxes = new Map<string, Box>();
  const layers = slots.map((layer) => {
    const row: Box[] = [];
    for (const slot of layer.sort((a, b) => a.at - b.at)) {
      places.set(slot.id, slot.at);
      if (!slot.item) continue;
      // A replay shows a placeholder where its thought will be.
      if (slot.item.succeeds) places.set(slot.item.succeeds, slot.at);
      const { x, y } = axes.point(axes.middle(slot), slot.at);
      const height = slot.item.isSlim ? SLIM_SIZE : shape.height;
      const box = { id: slot.id, layer: slot.layer, x, y, height };
      boxes.set(slot.id, box);
      row.push(box);
    }
    return row;
  });
  const links = slots.flatMap((layer) => linksInto(layer, axes));
  return { shape, boxes, layers, links, bounds: boundsOf(boxes.values(), shape) };
}

type Axes = ReturnType<typeof axesOf>;

/** From distances along the flow and across it to the page's x and y. */
function axesOf({ direction, width, height, gap }: Shape, layers: Slot[][], places: Places) {
  const length = direction === "right" ? width : height;
  const middles: number[] = [];
  layers.forEach((layer, index) => {
    const previous = middles.at(-1);
    const next = previous === undefined ? 0 : previous + length + gapBefore(layer, gap);
    const at = places.get(`layer:${index}`) ?? next;
    places.set(`layer:${index}`, at);
    middles.push(at);
  });
  const middle = ({ layer }: Slot) => middles[layer] ?? 0;
  const point = (along: number, across: number): Point =>
    direction === "right" ? { x: along, y: across } : { x: across, y: along };
  return {
    middle,
    point,
    entry: (slot: Slot) => point(middle(slot) - length / 2, slot.at),
    exit: (slot: Slot) => point(middle(slot) + length / 2, slot.at),
    junction: (slot: Slot, at: number) => point(middle(slot) - length / 2 - JUNCTION_OFFSET, at),
  };
}

function gapBefore(layer: Slot[], least: number): number {
  let gap = least;
  for (const { at, parents } of layer) {
    if (parents.length > 1) gap = Math.max(gap, MERGE_GAP);
    gap = Math.max(gap, Math.abs(at - (parents[0]?.at ?? at)) / STEEPEST);
  }
  return Math.round(Math.min(gap, WIDEST_GAP));
}

function linksInto(layer: Slot[], axes: Axes): Link[] {
  const links: Link[] = [];
  const merges = new Map<string, Slot[]>();

  const link = (kind: Link["kind"], from: Slot, end: Point, targets: string[]) => {
    const points = [end];
    let source = from;
    for (; !source.item && source.parents[0]; source = source.parents[0]) {
      points.push(axes.exit(source), axes.entry(source));
    }
    points.push(axes.exit(source));
    const id = `${source.id} ${targets[0]}`;
    links.push({ id, kind, sources: [source.id], targets, points: points.reverse() });
  };

  for (const slot of layer) {
    if (!slot.item) continue;
    for (const read of slot.reads) link("reads", read, axes.entry(slot), [slot.id]);
    const [parent, other] = slot.parents;
    if (other) {
      const siblings = merges.get(slot.family);
      if (siblings) siblings.push(slot);
      else merges.set(slot.family, [slot]);
    } else if (parent) {
      link("parent", parent, axes.entry(slot), [slot.id]);
    }
  }

  for (const children of merges.values()) {
    const [first, last] = [children[0], children.at(-1)];
    if (!first?.item || !last) continue;
    const junction = axes.junction(first, (first.at + last.at) / 2);
    const targets = children.map(({ id }) => id);
    for (const parent of first.parents) link("join", parent, junction, targets);
    for (const child of children) {
      const points = [junction, axes.entry(child)];
      const sources = first.item.parents;
      links.push({ id: `fork ${child.id}`, kind: "fork", sources, targets: [child.id], points });
    }
  }
  return links;
}
