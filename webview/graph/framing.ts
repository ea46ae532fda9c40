// Where the camera looks.
import {
  boundsOf,
  centreOf,
  clamp,
  sizeOf,
  type Point,
  type Rect,
  type Size,
} from "../layout/geometry.js";
import type { Layout } from "../layout/layout.js";
import { isThought, type Scene } from "../scene/scene.js";

export interface Frame {
  centre: Point;
  zoom: number;
}

/** From the layout's coordinates to the screen's: `x * scale.x + shift.x`. */
export interface Projection {
  scale: Point;
  shift: Point;
}

/** Cards show all that they have from here up. */
export const DETAILED_ZOOM = 0.66;
export const READING_ZOOM = 0.85;

/** Below this, cards are only marks. */
export const OVERVIEW_ZOOM = 0.16;

const PADDING = 24;

function scaleToFit(bounds: Rect, viewport: Size): Point {
  const { width, height } = sizeOf(bounds);
  return {
    x: Math.max(1, viewport.width - 2 * PADDING) / width,
    y: Math.max(1, viewport.height - 2 * PADDING) / height,
  };
}

export function fit(bounds: Rect, viewport: Size): Frame {
  const { x, y } = scaleToFit(bounds, viewport);
  return { centre: centreOf(bounds), zoom: Math.min(x, y, 1) };
}

/** In an overview an axis stops shrinking once it fits, or a wide tree would be a hairline. */
export function projectionOf({ centre, zoom }: Frame, bounds: Rect, viewport: Size): Projection {
  const fitting = scaleToFit(bounds, viewport);
  const x = Math.max(zoom, Math.min(OVERVIEW_ZOOM, fitting.x));
  const y = Math.max(zoom, Math.min(OVERVIEW_ZOOM, fitting.y));
  return {
    scale: { x, y },
    shift: { x: viewport.width / 2 - centre.x * x, y: viewport.height / 2 - centre.y * y },
  };
}

export function project({ scale, shift }: Projection, { x, y }: Point): Point {
  return { x: x * scale.x + shift.x, y: y * scale.y + shift.y };
}

export function unproject({ scale, shift }: Projection, { x, y }: Point): Point {
  return { x: (x - shift.x) / scale.x, y: (y - shift.y) / scale.y };
}

/** The least move that brings `target` into sight, or fills the sight with it. */
export function including({ centre, zoom }: Frame, target: Rect, viewport: Size): Frame {
  const axis = (at: number, from: number, to: number, length: number) => {
    const reach = (length / 2 - PADDING) / zoom;
    const [a, b] = [to - reach, from + reach];
    return clamp(at, Math.min(a, b), Math.max(a, b));
  };
  const x = axis(centre.x, target.left, target.right, viewport.width);
  const y = axis(centre.y, target.top, target.bottom, viewport.height);
  return { centre: { x, y }, zoom };
}

/**
 * The whole graph where its text could be read. Otherwise, at a size for reading, where the action
 * is: the answer and the way to it, or else what is running, or else the newest thought.
 */
export function following(layout: Layout, scene: Scene, viewport: Size): Frame {
  const whole = fit(layout.bounds, viewport);
  if (whole.zoom >= DETAILED_ZOOM) return whole;

  const cards = [...scene.values()];
  const path = cards.filter((card) => isThought(card) && card.isOnPath);
  const busy = cards.filter((card) =>
    isThought(card) ? card.judging : card.state === "running" && card.parents.length > 0,
  );
  const focus = [path, busy].find((some) => some.length > 0) ?? cards.filter(isThought).slice(-1);
  const boundsOfCards = (ids: string[]) =>
    boundsOf(
      ids.flatMap((id) => layout.boxes.get(id) ?? []),
      layout.shape,
    );

  const lead = focus === busy ? focus[0] : focus.at(-1);
  const around = boundsOfCards(focus.map(({ id }) => id));
  const { centre, zoom } = fit(around, viewport);
  let frame = { centre, zoom: zoom < DETAILED_ZOOM ? READING_ZOOM : Math.min(zoom, READING_ZOOM) };

  // No empty margin where there is more graph to show, and the lead in sight above all.
  frame = including(frame, layout.bounds, viewport);
  if (!lead) return frame;
  frame = including(frame, boundsOfCards([lead.id, ...lead.parents]), viewport);
  return including(frame, boundsOfCards([lead.id]), viewport);
}
