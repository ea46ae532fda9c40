// The arrows between a plan's steps, drawn over wherever the browser has put them.
import { curveBumpY, line } from "d3";
import { s } from "../dom.js";
import { centreOf, type Rect } from "../layout/geometry.js";
import type { Flow } from "./nesting.js";

/** Steps further apart than this have a row between them. */
const ADJACENT = 40;
const DETOUR = 14;
const ARROW = "m-3.5 -5l3.5 5l3.5 -5";

const curve = line().curve(curveBumpY);

export function drawFlows(canvas: SVGElement, flows: Flow[], steps: Map<string, Element>): void {
  const origin = canvas.getBoundingClientRect();
  const rectOf = (element: Element): Rect => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const [x, y] = [origin.left, origin.top];
    return { left: left - x, right: right - x, top: top - y, bottom: bottom - y };
  };

  const paths = flows.flatMap((flow) => {
    const [source, target] = [steps.get(flow.from), steps.get(flow.to)];
    if (!source?.parentElement || !target?.parentElement) return [];
    const [from, to] = [rectOf(source), rectOf(target)];
    const start: [number, number] = [centreOf(from).x, from.bottom];
    const end: [number, number] = [centreOf(to).x, to.top - 1];
    const points = [start];

    const rows = rowsBetween(source.parentElement, target.parentElement);
    const obstacles = rows.flatMap((row) => [...row.children].map(rectOf));
    const rowBottom = rectOf(source.parentElement).bottom;
    if (rowBottom > from.bottom + 1) points.push([start[0], rowBottom]);
    if (obstacles.length > 0 && to.top - from.bottom > ADJACENT) {
      const side = Math.min(...obstacles.map(({ left }) => left)) - DETOUR;
      const x = Math.min(start[0], side);
      const top = Math.min(...obstacles.map(({ top }) => top));
      const bottom = Math.max(...obstacles.map(({ bottom }) => bottom));
      return s("path", { d: `${curve(points)}${detour(points, x, top, bottom, end)}${ARROW}` });
    }
    return s("path", { d: `${curve([...points, [end[0], end[1] - 5], end])}${ARROW}` });
  });
  canvas.replaceChildren(...paths);
}

/** Round the left of whatever lies between `top` and `bottom`, with rounded corners. */
function detour(points: number[][], x: number, top: number, bottom: number, end: number[]): string {
  const [startX = 0] = points.at(-1) ?? [];
  const [endX = 0, endY = 0] = end;
  const [above, below] = [top - 14, bottom + 10];
  const turn = (from: number, to: number, y: number) => {
    const radius = Math.min(6, Math.abs(to - from) / 2);
    const step = Math.sign(to - from) * radius;
    return `V${y - radius}Q${from} ${y} ${from + step} ${y}H${to - step}Q${to} ${y} ${to} ${y + radius}`;
  };
  return `${turn(startX, x, above)}${turn(x, endX, below)}V${endY}`;
}

function rowsBetween(first: Element, last: Element): Element[] {
  const rows = [...(first.parentElement?.children ?? [])];
  return rows.slice(rows.indexOf(first) + 1, Math.max(0, rows.indexOf(last)));
}
