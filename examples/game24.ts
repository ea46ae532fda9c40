// The rules of the Game of 24. The model only picks steps; their results are worked out here.

interface Position {
  /** In ascending order after the first step, so that equal positions look alike. */
  left: number[];
  steps: string[];
}

interface Step {
  a: number;
  op: keyof typeof OPERATIONS;
  b: number;
}

const OPERATIONS = {
  "+": (a: number, b: number) => a + b,
  "-": (a: number, b: number) => a - b,
  "*": (a: number, b: number) => a * b,
  "/": (a: number, b: number) => a / b,
};

/** A model may write a third as 0.33. */
const ROUNDING = 0.01;

/** The positions that the steps lead to. Steps that break the rules are left out. */
export function moves(position: Position, steps: Step[]): Position[] {
  return steps.flatMap((step) => play(position, step) ?? []);
}

/** Whether every number is used and 24 is what is left. */
export function solved({ left }: Position): boolean {
  return left.length === 1 && left.every((number) => Math.abs(number - 24) < 1e-9);
}

function play(position: Position, step: Step): Position | undefined {
  const rest = [...position.left];
  const a = take(rest, step.a);
  const b = take(rest, step.b);
  if (a === undefined || b === undefined) return undefined;

  const result = OPERATIONS[step.op](a, b);
  if (!Number.isFinite(result)) return undefined;
  return {
    left: [...rest, result].sort((x, y) => x - y),
    steps: [...position.steps, `${show(a)} ${step.op} ${show(b)} = ${show(result)}`],
  };
}

/** Removes the number that the model means, and gives its exact value. */
function take(numbers: number[], meant: number): number | undefined {
  const at = numbers.findIndex((number) => Math.abs(number - meant) < ROUNDING);
  return at < 0 ? undefined : numbers.splice(at, 1)[0];
}

function show(number: number): number {
  return Number(number.toFixed(3));
}
