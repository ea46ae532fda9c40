// How a scene is laid out: the size of its cards, its direction, and the places that they keep.
import { quantile } from "d3";
import { clamp, type Direction } from "./layout/geometry.js";
import type { Places } from "./layout/grow.js";
import { layersOf, type Item } from "./layout/layers.js";
import { layOut, type Layout, type Shape } from "./layout/layout.js";
import { memo } from "./memo.js";
import { faceOf } from "./scene/face.js";
import { isThought, runningId, type Card, type Scene } from "./scene/scene.js";

export const LINE_HEIGHT = 16;

/** The height of a card with no text: its label and its padding. */
export const CARD_CHROME = 28;

const WIDTHS = { narrow: 156, usual: 208, column: 400 };
const CHARACTER_WIDTH = 6.6;
const SAMPLE = 200;

/** No layer of a graph that is drawn downward is wider than this. */
const WIDEST_COLUMN = 2;

export class Arrangement {
  private readonly places: Places = new Map();

  constructor(private readonly shape: Shape) {}

  readonly layOut = memo((scene: Scene): Layout => layOut(itemsOf(scene), this.shape, this.places));
}

function itemsOf(scene: Scene): Item[] {
  return Array.from(scene.values(), (card): Item => {
    const { id, parents, reads, site: group } = card;
    if (!isThought(card)) {
      const isPlaceholder = card.state === "running";
      return { id, parents, reads, group, number: Number.MAX_SAFE_INTEGER, isPlaceholder };
    }
    const { number, work } = card.node;
    return { id, parents, reads, group, number, succeeds: work && runningId(work) };
  });
}

/** Room for whatever may come, since a running graph's cards can't be resized. */
export function shapeWhileRunning(direction: Direction): Shape {
  return { direction, width: WIDTHS.usual, height: CARD_CHROME + 3 * LINE_HEIGHT };
}

/** Cards just large enough for most of a finished graph's thoughts; chains run down the page. */
export function shapeToFit(scene: Scene, chosen: Direction | null): Shape {
  const cards = [...scene.values()];
  const breadth = breadthOf(scene);
  const direction = chosen ?? (breadth <= WIDEST_COLUMN ? "down" : "right");
  const stride = Math.ceil(cards.length / SAMPLE);
  const sample = cards.filter((_, index) => index % stride === 0).map(lineLengthsOf);
  const usual = (measure: (lengths: number[]) => number) => quantile(sample, 0.85, measure) ?? 0;

  const longest = usual((lengths) => Math.max(...lengths));
  const roomy = direction === "down" && breadth === 1 ? WIDTHS.column : WIDTHS.usual;
  const width = [WIDTHS.narrow, WIDTHS.usual].find((each) => longest < each - 20) ?? roomy;
  const lines = usual((lengths) =>
    lengths.reduce((sum, length) => sum + Math.ceil(length / (width - 30)), 0),
  );
  return { direction, width, height: CARD_CHROME + clamp(Math.ceil(lines), 1, 3) * LINE_HEIGHT };
}

function lineLengthsOf(card: Card): number[] {
  return faceOf(card).lines.map(
    ({ key = "", text }) => (key.length + 2 + text.length) * CHARACTER_WIDTH,
  );
}

/** How many cards the fullest layer has, or more than enough to tell that it is not a column. */
function breadthOf(scene: Scene): number {
  const start = new Map([...scene].slice(0, SAMPLE * 5));
  const layers = layersOf(itemsOf(start), 0);
  return Math.max(1, ...layers.map((layer) => layer.filter(({ item }) => item).length));
}
