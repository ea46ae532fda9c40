// What each stage does to the type, the shape and the scores of the thoughts that pass through it.
import type { Meaning } from "../analysis.js";
import type { StageName } from "../stages.js";
import { ANY, type Type } from "../types.js";
import { typeAt } from "./expect.js";
import { eitherOf } from "./expressions.js";
import type { StageUse } from "./stage-use.js";
import { itemType, join, textsOf } from "./type-relations.js";

const SCHEDULES_THAT_CHOOSE = ["best", "mcts", "adaptive"];

export const STAGE_RULES: Record<StageName, (use: StageUse) => Meaning> = {
  generate(use) {
    const type = use.argument("value");
    return use.expression("n") ? many(type, true) : { ...passed(use), type, isUnscored: true };
  },
  branch: (use) => many(itemType(use.argument("items")), true),
  aggregate(use) {
    const type = use.argument("value");
    use.argument("parents", { shape: "one", type });
    return { shape: use.expression("n") ? "many" : "one", type, isUnscored: true };
  },
  refine(use) {
    const improved = use.typeOfTurn(() => use.argument("value"));
    const subject = { ...passed(use), type: join([use.input.type, improved]) };
    use.argument("until", subject);
    return { ...subject, type: join([use.input.type, use.argument("value", subject)]) };
  },
  score: scored,
  vote: scored,
  majority: ({ input }) => ({ shape: "one", type: input.type }),
  keep(use) {
    const { input, node, env } = use;
    if (input.isUnscored) {
      env.file.report(node.callee, "unscored", "keep", 'Add "score" or "vote" before it.');
    }
    const k = use.expression("k");
    const isOne = k?.kind === "literal" && k.value === 1;
    const isKnown = k?.kind !== "missing" && k !== undefined;
    return { shape: isOne ? "one" : isKnown ? "many" : "unknown", type: input.type };
  },
  where: passed,
  unique: passed,
  with(use) {
    const { type, isUnscored } = eitherOf(use.input, use.thoughts("thoughts"));
    return many(type, isUnscored);
  },
  each(use) {
    const thought: Meaning = { ...use.input, shape: "one", reads: undefined };
    const result = use.expression("after") ? use.block(thought, many(ANY)) : use.block(thought);
    return afterBlock(use.input, result);
  },
  reduce(use) {
    const { input } = use;
    const merged = use.typeOfTurn(() => use.block(many(input.type)).type);
    const result = use.block(many(join([input.type, merged])));
    // A lone unit passes up untouched.
    const isUnscored = result.isUnscored && input.isUnscored;
    return { ...result, type: join([input.type, result.type]), isUnscored };
  },
  repeat(use) {
    const { subject, result } = loop(use);
    use.argument("until", subject);
    return many(join([use.input.type, result.type]), use.input.isUnscored && result.isUnscored);
  },
  search(use) {
    const { subject, result } = loop(use);
    use.argument("goal", result);
    use.argument("descend", subject);
    const { type } = result;
    if (!result.isUnscored || !choosesByScore(use)) return many(type, result.isUnscored);
    use.env.file.report(
      use.node.callee,
      "unscored",
      "search",
      'End its block with "score" or "vote".',
    );
    return many(type);
  },
};

function many(type: Type, isUnscored?: boolean): Meaning {
  return { shape: "many", type, isUnscored };
}

/** Thoughts whose reading was in doubt are still in doubt after a stage that keeps their shape. */
function passed({ input }: StageUse): Meaning {
  const { shape, type, isUnscored, reads } = input;
  return { shape, type, isUnscored, reads: reads && ANY };
}

function scored(use: StageUse): Meaning {
  return { ...passed(use), isUnscored: false };
}

/** One thought stays one only if the block keeps it so. */
function afterBlock(input: Meaning, result: Meaning): Meaning {
  const { shape, reads } = eitherOf(input, result);
  const isSureList = [input, result].some((one) => one.shape === "many" && !one.reads);
  return { ...result, shape, reads: isSureList ? undefined : reads };
}

/** Checks a block that is run on its own output. */
function loop(use: StageUse): { subject: Meaning; result: Meaning } {
  const first = use.typeOfTurn(() => use.block(many(use.input.type)).type);
  const subject = many(join([use.input.type, first]));
  return { subject, result: use.block(subject) };
}

function choosesByScore(use: StageUse): boolean {
  use.argument("schedule");
  const schedule = use.expression("schedule");
  const [name = ""] = schedule ? textsOf(typeAt(schedule, use.env)) : [];
  const width = use.expression("width");
  const hasWidth = width !== undefined && !(width.kind === "literal" && width.value === null);
  return hasWidth || SCHEDULES_THAT_CHOOSE.includes(name);
}
