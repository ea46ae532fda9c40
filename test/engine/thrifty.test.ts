import fc from "fast-check";
import { expect, test } from "vitest";
import { uniformOf } from "../../server/engine/hash.js";
import { programOf, runSource } from "../support/engine.js";

const program = (body) =>
  programOf(`
    const worth = { sure: 20, likely: 1, impossible: 0.001 }
    prompt solve(x) -> int { retries: 0 } "solve \${x}"
    prompt pick(xs) -> int { retries: 0 } "pick \${xs}"
    prompt outlook(x) -> "sure" | "likely" | "impossible" { retries: 0 } "outlook \${x}"
    prompt stars(x) -> 1 | 2 | 3 { retries: 0 } "stars \${x}"
    topology main() { ${body} }`);

/** Leans to one answer for each question, and now and then gives none. */
function reply(text, { seed }) {
  const luck = uniformOf(String(seed));
  if (luck < 0.1) return "I cannot say.";
  const choice = Math.floor(3 * uniformOf(luck < 0.7 ? text : `${seed}!`));
  return text.startsWith("outlook") ? ["sure", "likely", "impossible"][choice] : choice + 1;
}

const n = fc.integer({ min: 2, max: 9 });
const keep = fc
  .tuple(fc.integer({ min: 1, max: 3 }), fc.constantFrom("highest", "lowest"))
  .map(([k, by]) => `keep(${k}, by: "${by}")`);
const judge = fc.constantFrom("worth[outlook(it)]", "stars(it)", "if solve(it) > 1 then 1 else 0");
const FIVE = "range(5) | branch(it)";

test.each([
  [
    "a majority",
    n.map((n) => `range(2) | branch(it) | generate([solve(it)], n: ${n}) | majority(it[0])`),
  ],
  ["a vote", fc.tuple(n, keep).map(([n, keep]) => `${FIVE} | vote(pick(them), n: ${n}) | ${keep}`)],
  [
    "a keep",
    fc.tuple(judge, n, keep).map(([j, n, keep]) => `${FIVE} | score(${j}, n: ${n}) | ${keep}`),
  ],
])("%s chooses the same thoughts with fewer calls", async (_, bodies) => {
  let saved = 0;
  const property = fc.asyncProperty(bodies, fc.nat(), async (body, seed) => {
    const checked = program(body);
    const full = await runSource(checked, { reply, seed });
    const thrifty = await runSource(checked, { reply, seed, thrifty: true });
    const chosen = ({ result }) => result.map(({ thought }) => thought);
    expect(chosen(thrifty)).toEqual(chosen(full));
    expect(thrifty.stats.calls).toBeLessThanOrEqual(full.stats.calls);
    saved += full.stats.calls - thrifty.stats.calls;
  });
  await fc.assert(property, { seed: 9, numRuns: 120 });
  expect(saved).toBeGreaterThan(0);
});

test("a unanimous nine needs five", async () => {
  const checked = program("1 | generate(solve(it), n: 9) | majority()");
  const { stats } = await runSource(checked, { reply: () => 4, thrifty: true });
  expect(stats).toMatchObject({ calls: 5, rounds: 1 });
});

test("every judgement is drawn where the scores' range is unknown", async () => {
  const checked = program(`${FIVE} | score(solve(it), n: 3) | keep(1)`);
  expect((await runSource(checked, { reply, thrifty: true })).stats.calls).toBe(15);
});
