// The board of a 5 x 5 crossword. Slots h1 to h5 run across, and v1 to v5 down.

interface Board {
  /** In capitals, with _ for an empty cell. */
  rows: string[];
  /** How sure the model was of the last word. */
  confidence: number;
}

interface Guess {
  slot: string;
  word: string;
  confidence: string;
}

const LINE = [0, 1, 2, 3, 4];

/** Each slot's cells, as positions in the rows laid end to end. */
const SLOTS = new Map<string, number[]>([
  ...LINE.map((row) => [`h${row + 1}`, LINE.map((column) => row * 5 + column)] as const),
  ...LINE.map((column) => [`v${column + 1}`, LINE.map((row) => row * 5 + column)] as const),
]);

export function empty_board(): Board {
  return { rows: LINE.map(() => "_____"), confidence: 0 };
}

export function is_full(board: Board): boolean {
  return !board.rows.join("").includes("_");
}

/** Every slot, with its clue and the letters that it has so far. */
export function slots(board: Board, clues: string[]) {
  const letters = board.rows.join("");
  return [...SLOTS].map(([name, cells], at) => ({
    name,
    clue: clues[at] ?? "",
    letters: cells.map((cell) => letters[cell]).join(""),
  }));
}

/** The boards that the guesses lead to. A guess must add a letter, and may change none. */
export function moves(board: Board, guesses: Guess[], worth: Record<string, number>): Board[] {
  return guesses.flatMap((guess) => {
    const rows = rowsAfter(board, guess);
    return rows ? [{ rows, confidence: worth[guess.confidence] ?? 0 }] : [];
  });
}

function rowsAfter(board: Board, guess: Guess): string[] | undefined {
  const cells = SLOTS.get(guess.slot.toLowerCase());
  const word = guess.word.toUpperCase();
  if (!cells || !/^[A-Z]{5}$/.test(word)) return undefined;

  const before = [...board.rows.join("")];
  const after = before.map((letter, cell) => word[cells.indexOf(cell)] ?? letter);
  const overwritten = before.filter((letter, cell) => letter !== after[cell]);
  if (overwritten.length === 0 || overwritten.some((letter) => letter !== "_")) return undefined;
  return LINE.map((row) => after.slice(row * 5, row * 5 + 5).join(""));
}
