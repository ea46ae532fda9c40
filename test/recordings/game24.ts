// GPT-4's recorded Game of 24 searches, as a model that programs/game24.tot can run against.

/** Relative to the repository. Its input is `puzzle`, such as "4 5 6 10". */
export const GAME24_PROGRAM = "test/recordings/programs/game24.tot";

/** Given traces/game24_tot.json, a function from a request's text to the recorded reply. */
export function game24Replies(puzzles) {
  const replies = new Map();
  for (const { input, steps } of puzzles) {
    const parents = steps.flatMap((step) => step.parents);
    parents.forEach(({ state, proposals, values }, at) => {
      const twin = parents.slice(0, at).filter((other) => other.state === state).length;
      const request = JSON.stringify([input, linesOf(state), twin]);
      replies.set(`Propose next steps.\n${request}`, proposals.join("\n"));

      proposals.forEach((proposal, number) => {
        const judging = `Judge this.\n${JSON.stringify([input, subjectOf(state + proposal)])}`;
        // A repeated candidate was given 0 without being judged.
        if (!replies.has(judging)) replies.set(judging, String(values[number]));
      });
    });
  }
  return (text) => {
    if (!replies.has(text)) throw new Error(`Nothing was recorded for: ${text}`);
    return replies.get(text);
  };
}

/** A recorded state as the program holds it. */
export function linesOf(state) {
  return state.split("\n").slice(0, -1);
}

/** Whether a line such as "Answer: (4 * 5) + (10 - 6) = 24" solves the puzzle. */
export function solves(puzzle, line) {
  const [expression] = line.replace(/answer: /i, "").split("=");
  const numbersIn = (text) => String(text.match(/\d+/g)?.sort());
  if (!/^[\d\s+\-*/()]+$/.test(expression) || numbersIn(expression) !== numbersIn(puzzle)) {
    return false;
  }
  try {
    return Math.abs(new Function(`return ${expression}`)() - 24) < 1e-9;
  } catch {
    return false;
  }
}

export function subjectOf(candidate) {
  const line = candidate.trim().split("\n").at(-1);
  return line.includes("left: ")
    ? line.split("left: ").at(-1).split(")")[0]
    : `= ${line.toLowerCase()}`;
}
