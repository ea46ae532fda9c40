import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { boxesIn } from "../../webview/graph/culling.js";
import { fit, project, projectionOf } from "../../webview/graph/framing.js";
import { contains, widen } from "../../webview/layout/geometry.js";
import { layOut } from "../../webview/layout/layout.js";

const SHAPE = { direction: "right", width: 200, height: 60, gap: 50 };
const SEEDED = { seed: 7, numRuns: 150 };

function item(id, parents = [], more = {}) {
  return { id, parents, reads: [], group: "", number: 0, ...more };
}

function tree(size, fanOut) {
  return Array.from({ length: size }, (_, index) =>
    item(`${index}`, index === 0 ? [] : [`${Math.floor((index - 1) / fanOut)}`], { number: index }),
  );
}

/** Graphs with roots, merges and reads, in which an item comes after its sources. */
const graphs = fc
  .array(fc.tuple(fc.array(fc.nat(), { maxLength: 3 }), fc.array(fc.nat(), { maxLength: 1 })), {
    minLength: 1,
    maxLength: 50,
    size: "max",
  })
  .map((rows) =>
    rows.map(([parents, reads], index) => {
      const earlier = (picks) => (index === 0 ? [] : picks.map((pick) => `${pick % index}`));
      return item(`${index}`, earlier(parents), { reads: earlier(reads), number: index });
    }),
  );

function expectSound({ layers, boxes }, items) {
  expect(boxes.size).toBe(items.length);
  const overlapping = layers.flatMap((layer) =>
    layer.filter((box, index) => index > 0 && box.y - layer[index - 1].y < SHAPE.height),
  );
  const backward = items.filter(({ id, parents, reads }) =>
    [...parents, ...reads].some((source) => boxes.get(source).x >= boxes.get(id).x),
  );
  expect({ overlapping, backward }).toEqual({ overlapping: [], backward: [] });
}

describe("a tidy layout", () => {
  test("never overlaps cards, and puts each after its sources", () => {
    fc.assert(
      fc.property(graphs, (items) => expectSound(layOut(items, SHAPE), items)),
      SEEDED,
    );
  });

  test("centres every parent of a tree on its children, which keep their order", () => {
    const { boxes, layers } = layOut(tree(40, 3), SHAPE);
    for (let parent = 0; parent < 13; parent++) {
      expect(boxes.get(`${parent}`).y).toBe(boxes.get(`${3 * parent + 2}`).y);
    }
    expect(layers.flat().map(({ id }) => id)).toEqual(tree(40, 3).map(({ id }) => id));
  });

  test("does not depend on the order in which siblings arrived", () => {
    const [root, ...children] = tree(6, 5);
    const reversed = layOut([root, ...children.toReversed()], SHAPE);
    expect(reversed.boxes).toEqual(layOut([root, ...children], SHAPE).boxes);
  });

  test("joins the parents of a merge at one point, which its children share", () => {
    const merges = ["x", "y", "z"].map((id) => item(id, ["a", "b"]));
    const { links } = layOut([item("a"), item("b"), ...merges], SHAPE);
    expect(links.map(({ kind }) => kind)).toEqual(["join", "join", "fork", "fork", "fork"]);
    const meetings = links.map(({ kind, points }) => points.at(kind === "join" ? -1 : 0));
    expect(new Set(meetings).size).toBe(1);
  });

  test("leads a long edge round the cards in between", () => {
    const items = [...tree(4, 1), item("reader", ["3"], { reads: ["0"] })];
    const { links, boxes } = layOut(items, SHAPE);
    const lane = links.find(({ kind }) => kind === "reads").points.slice(1, -1);
    expect(lane).toHaveLength(6);
    for (const { y } of lane) expect(Math.abs(y - boxes.get("2").y)).toBeGreaterThan(30);
  });

  test("takes a chain 10,000 deep, and a parent of 100,000", () => {
    expect(layOut(tree(10_000, 1), SHAPE).layers).toHaveLength(10_000);
    expect(layOut(tree(100_001, 100_000), SHAPE).layers[1]).toHaveLength(100_000);
  });
});

describe("a growing layout", () => {
  test("never moves or overlaps a card", () => {
    const property = fc.property(graphs, fc.integer({ min: 1, max: 9 }), (items, step) => {
      const places = new Map();
      let before = [];
      for (let length = 1; length <= items.length; length += step) {
        const layout = layOut(items.slice(0, length), SHAPE, places);
        expectSound(layout, items.slice(0, length));
        expect(before.map(({ id }) => layout.boxes.get(id))).toEqual(before);
        before = [...layout.boxes.values()];
      }
    });
    fc.assert(property, SEEDED);
  });

  test("puts each thought where its placeholder was, in whatever order they come", () => {
    const waiting = (id) => item(id, ["root"], { isPlaceholder: true });
    const places = new Map();
    const before = layOut([item("root"), waiting("a"), waiting("b"), waiting("c")], SHAPE, places);
    const made = item("made", ["root"], { succeeds: "c" });
    const after = layOut([item("root"), made, waiting("a"), waiting("b")], SHAPE, places);
    expect(after.boxes.get("made").y).toBe(before.boxes.get("c").y);
    expect(after.boxes.get("a")).toEqual(before.boxes.get("a"));
  });
});

describe("the camera", () => {
  test("is given exactly the cards that touch its sight", () => {
    const corner = fc.integer({ min: -500, max: 1500 });
    const directions = fc.constantFrom("right", "down");
    const property = fc.property(graphs, directions, corner, corner, (items, direction, x, y) => {
      const layout = layOut(items, { ...SHAPE, direction });
      const sight = { left: x, top: y, right: x + 600, bottom: y + 400 };
      const touching = layout.layers.flat().filter((box) => contains(widen(sight, 100, 30), box));
      expect(boxesIn(layout, sight, Infinity)).toEqual(touching);
    });
    fc.assert(property, SEEDED);
  });

  test("fits a very wide tree without shrinking it to a hairline", () => {
    const viewport = { width: 600, height: 600 };
    const { bounds } = layOut(tree(5000, 10), SHAPE);
    const projection = projectionOf(fit(bounds, viewport), bounds, viewport);
    const from = project(projection, { x: bounds.left, y: bounds.top });
    const to = project(projection, { x: bounds.right, y: bounds.bottom });
    expect(from.y).toBeGreaterThan(0);
    expect(to.y).toBeLessThan(600);
    expect(to.x - from.x).toBeGreaterThan(150);
  });
});
