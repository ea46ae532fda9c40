// The stages, as rows: one row feeds the checker, the engine, completion, hover and the reference.
import type { Json } from "../protocol/values.js";
import type { Argument, Expression } from "./ast.js";
import { ANY, BOOL, INT, listOf, NUMBER, oneOf, TEXT, type Type } from "./types.js";

export const SCHEDULES = ["beam", "bfs", "dfs", "best", "mcts", "adaptive"] as const;

export type Schedule = (typeof SCHEDULES)[number];

/**
 * When an argument is evaluated, which settles the names that it sees:
 * - `once`, before any thought is looked at: none;
 * - `each`, for every thought: `it`, `index`, `score`, `path` and `them`;
 * - `all`, for the thoughts together: `them`;
 * - `made`, for every value that `aggregate` makes: `it` (that value) and `them`.
 */
export type Evaluation = "once" | "each" | "all" | "made";

export const THOUGHT_NAMES: Record<Evaluation, readonly string[]> = {
  once: [],
  each: ["it", "index", "score", "path", "them"],
  all: ["them"],
  made: ["it", "them"],
};

export interface StageParameter {
  name: string;
  evaluated: Evaluation;
  type: Type;
  isRequired?: true;
  default?: Json;
  doc: string;
}

export interface Stage {
  doc: string;
  /** In the order that positional arguments fill them. */
  parameters: StageParameter[];
  takesBlock?: true;
}

function once(name: string, type: Type, doc: string, fallback?: Json): StageParameter {
  return { name, evaluated: "once", type, doc, default: fallback };
}

function each(name: string, type: Type, doc: string): StageParameter {
  return { name, evaluated: "each", type, doc };
}

function all(name: string, type: Type, doc: string): StageParameter {
  return { name, evaluated: "all", type, doc };
}

function required(parameter: StageParameter): StageParameter {
  return { ...parameter, isRequired: true };
}

const LIST = listOf(ANY);
const role = once("role", TEXT, "A label for the new thoughts, shown in the view.");
const partial = once("partial", BOOL, "Go on where some incoming thoughts failed.", false);
const until = each("until", BOOL, "The condition to stop at. It is checked first.");
const by = once(
  "by",
  oneOf("highest", "lowest", "chance"),
  'Which scores are best; "chance" draws in proportion to score.',
  "highest",
);

export const STAGES = {
  generate: {
    doc: "For each thought, `n` children, each from its own evaluation.",
    parameters: [
      required(each("value", ANY, "A child's value.")),
      once("n", INT, "How many children each thought gets.", 1),
      role,
    ],
  },
  branch: {
    doc: "For each thought, one child per item of a list.",
    parameters: [
      required(each("items", LIST, "The children's values.")),
      once("max", INT, "The most children that a thought gets. A cut is reported."),
      role,
    ],
  },
  aggregate: {
    doc: "`n` children of all the thoughts together; nothing from nothing.",
    parameters: [
      required(all("value", ANY, "A child's value.")),
      once("n", INT, "How many children to make.", 1),
      role,
      {
        name: "parents",
        evaluated: "made",
        type: listOf(INT),
        doc: "The positions in `them`, from 0, that the new value really used.",
      },
      partial,
    ],
  },
  refine: {
    doc: "Each thought replaced by an improved child, until a condition holds or `max` times.",
    parameters: [
      required(each("value", ANY, "The improved value. A failed attempt keeps its parent.")),
      required(once("max", INT, "The most attempts for each thought.")),
      until,
      role,
    ],
  },
  score: {
    doc: "The same thoughts, each scored with the mean of `n` evaluations.",
    parameters: [
      required(each("value", NUMBER, "One judgement.")),
      once("n", INT, "How many judgements each thought gets.", 1),
    ],
  },
  vote: {
    doc: "The same thoughts, each scored with the ballots cast for it.",
    parameters: [
      required(all("ballot", INT, "The number, from 1, of the best of `them`.")),
      once("n", INT, "How many ballots are cast.", 1),
    ],
  },
  majority: {
    doc: "The first thought with the commonest value, scored with its share.",
    parameters: [each("value", ANY, "What to count; `it` by default.")],
  },
  keep: {
    doc: "The best `k` thoughts, best first. Ties go to the earlier.",
    parameters: [required(once("k", INT, "How many to keep.")), by],
  },
  where: {
    doc: "The thoughts that pass a test.",
    parameters: [required(each("condition", BOOL, "The test."))],
  },
  unique: {
    doc: "The first thought of each value.",
    parameters: [each("value", ANY, "What to compare; `it` by default.")],
  },
  with: {
    doc: "These thoughts, followed by those.",
    parameters: [required(once("thoughts", ANY, "The thoughts to add."))],
  },
  each: {
    doc: "The block run on every thought alone, results in order.",
    parameters: [
      each("id", ANY, "The name that `after` knows this thought by; `index` by default."),
      each("after", LIST, "The ids whose results it waits for, and gets as a second name."),
    ],
    takesBlock: true,
  },
  reduce: {
    doc: "The block turns `size` neighbours into one, level by level, until one is left.",
    parameters: [once("size", INT, "How many neighbours the block gets at a time.", 2), partial],
    takesBlock: true,
  },
  repeat: {
    doc: "The block run on its own output, until some thought meets a condition or `max` times.",
    parameters: [required(once("max", INT, "The most turns.")), until],
    takesBlock: true,
  },
  search: {
    doc: "A tree search. The block turns thoughts into scored children.",
    parameters: [
      required(once("schedule", oneOf(...SCHEDULES), "The order in which thoughts are expanded.")),
      once("depth", INT, "The most levels below the start. Needed unless `steps` is given."),
      once("width", INT, "The survivors per level (beam) or per expansion."),
      once("steps", INT, "The most visits; 100 by default, except for beam and bfs."),
      each("goal", BOOL, "Ends the search. Checked on every child, before any cut."),
      each("descend", BOOL, "Whether a visited thought is expanded."),
      by,
    ],
    takesBlock: true,
  },
} satisfies Record<string, Stage>;

export type StageName = keyof typeof STAGES;

export function isStageName(name: string): name is StageName {
  return Object.hasOwn(STAGES, name);
}

/** A stage's arguments by parameter name. Those that fit no parameter are the checker's to report. */
export function argumentsByName(stage: Stage, args: Argument[]): Map<string, Expression> {
  const byName = new Map<string, Expression>();
  args.forEach(({ label, value }, position) => {
    const name = label?.text ?? stage.parameters[position]?.name;
    if (name !== undefined) byName.set(name, value);
  });
  return byName;
}
