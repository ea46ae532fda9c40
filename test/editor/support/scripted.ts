// Scripted stand-ins for a capable model, for the two examples that the starter can't do.
import { onTestFinished } from "vitest";
import { startModelServer } from "../../support/model-server.js";

/** A server for one test, and the user settings that send runs to it. */
export async function serverForTest(script) {
  const server = await startModelServer(script);
  onTestFinished(() => server.close());
  return { server, settings: { "thicket.model": "scripted", "thicket.baseUrl": server.url } };
}

const OPERATIONS = { "+": (a, b) => a + b, "-": (a, b) => a - b, "*": (a, b) => a * b };

function movesFrom(left) {
  const sorted = left.toSorted((a, b) => b - a);
  return sorted.flatMap((a, i) =>
    sorted.slice(i + 1).flatMap((b, offset) => {
      const others = sorted.filter((_, at) => at !== i && at !== i + 1 + offset);
      return Object.entries(OPERATIONS).map(([op, apply]) => ({
        step: { a, op, b },
        left: [...others, apply(a, b)],
      }));
    }),
  );
}

function reaches24(left) {
  return left.length === 1 ? left[0] === 24 : movesFrom(left).some((move) => reaches24(move.left));
}

function listsIn(prompt) {
  return [...prompt.matchAll(/\[[\d, -]+\]/g)].map(([list]) => JSON.parse(list));
}

/** Suggests one good step among a few poor ones, and judges with some doubt. */
export function playGame24({ prompt, sample }) {
  const [left] = listsIn(prompt);
  if (prompt.includes("Suggest")) {
    const moves = movesFrom(left);
    const poor = moves.filter((move) => !reaches24(move.left));
    const good = moves.filter((move) => reaches24(move.left));
    return JSON.stringify(
      [...poor.slice(0, 1), ...good.slice(0, 1), ...poor.slice(1, 3)].map(({ step }) => step),
    );
  }
  if (reaches24(left)) return sample === 0 && left.length > 2 ? "likely" : "sure";
  return (left[0] + sample) % 3 === 0 && left.length > 1 ? "likely" : "impossible";
}

/** Sorts, but loses numbers in most attempts. */
export function sortCarelessly({ prompt, sample }) {
  const lists = listsIn(prompt);
  const numbers = prompt.includes("should be") ? lists[1] : lists.flat();
  return JSON.stringify(numbers.toSorted((a, b) => a - b).slice((sample + 2) % 4));
}
