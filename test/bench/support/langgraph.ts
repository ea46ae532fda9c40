// The benchmarks' work as LangGraph.js's documentation would have it: a `Send` for each call.
import { Annotation, END, Send, START, StateGraph } from "@langchain/langgraph";
import OpenAI from "openai";
import { errors } from "../../../examples/sorting.js";
import { subjectOf } from "../../recordings/game24.js";

const merged = () => Annotation({ reducer: (a, b) => ({ ...a, ...b }), default: () => ({}) });

export function asker(baseURL) {
  const client = new OpenAI({ baseURL, apiKey: "none" });
  return async (content, n) => {
    const messages = [{ role: "user", content }];
    const { choices } = await client.chat.completions.create({ model: "scripted", messages, n });
    return choices.map(({ message }) => message.content);
  };
}

export function sortingGraph(ask) {
  const json = JSON.stringify;
  async function bestOf(prompt, n, source, others = []) {
    const attempts = [...others, ...(await ask(prompt, n)).map((text) => JSON.parse(text))];
    return attempts.reduce((best, one) =>
      errors(one, source) < errors(best, source) ? one : best,
    );
  }
  const groups = (list, size) =>
    Array.from({ length: list.length / size }, (_, at) => list.slice(at * size, (at + 1) * size));

  const State = Annotation.Root({ numbers: Annotation(), units: Annotation(), made: merged() });
  const graph = new StateGraph(State)
    .addNode("order", async ({ part, at }) => {
      const prompt = `Sort ${json(part)} in ascending order. Keep every repeated number.`;
      return { made: { [at]: await bestOf(prompt, 5, part) } };
    })
    .addNode("merge", async ({ pair, at }) => {
      const prompt = `Merge these sorted lists into one sorted list. Keep every repeated number.\n${json(pair)}`;
      return { made: { [at]: await bestOf(prompt, 10, pair.flat()) } };
    })
    .addNode("gather", ({ made, units }) => ({
      units: Object.values(made).slice(0, units ? units.length / 2 : Infinity),
    }))
    .addNode("mend", async ({ units: [best], numbers }) => {
      const prompt = `${json(best)} should be ${json(numbers)} sorted.\nCount how often each number occurs in both lists, then correct it.`;
      return { units: [await bestOf(prompt, 10, numbers, [best])] };
    })
    .addConditionalEdges(START, ({ numbers }) =>
      groups(numbers, 16).map((part, at) => new Send("order", { part, at })),
    )
    .addEdge("order", "gather")
    .addEdge("merge", "gather")
    .addConditionalEdges("gather", ({ units }) =>
      units.length > 1
        ? groups(units, 2).map((pair, at) => new Send("merge", { pair, at }))
        : "mend",
    )
    .addEdge("mend", END)
    .compile();
  return async (inputs) => (await graph.invoke(inputs)).units;
}

export function game24Graph(ask) {
  const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
  const subject = (steps) => subjectOf(steps.join("\n"));
  const State = Annotation.Root({
    puzzle: Annotation(),
    beam: Annotation(),
    candidates: Annotation(),
    proposed: merged(),
    values: merged(),
  });
  const expand = ({ puzzle, beam }) =>
    beam.map((steps, at) => {
      const twin = beam.slice(0, at).filter((other) => same(other, steps)).length;
      return new Send("propose", { puzzle, steps, twin, at });
    });

  const graph = new StateGraph(State)
    .addNode("propose", async ({ puzzle, steps, twin, at }) => {
      const [text] = await ask(`Propose next steps.\n${JSON.stringify([puzzle, steps, twin])}`);
      return { proposed: { [at]: text.split("\n").map((line) => [...steps, line]) } };
    })
    .addNode("gather", ({ beam, proposed }) => ({
      candidates: beam.flatMap((_, at) => proposed[at]),
    }))
    .addNode("judge", async ({ puzzle, left }) => {
      const texts = await ask(`Judge this.\n${JSON.stringify([puzzle, left])}`, 3);
      return { values: { [left]: texts.reduce((sum, text) => sum + Number(text), 0) / 3 } };
    })
    .addNode("select", ({ candidates, values }) => {
      const scored = candidates.map((steps, at) => {
        const isRepeat = candidates.findIndex((other) => same(other, steps)) < at;
        return { steps, score: isRepeat ? 0 : values[subject(steps)] };
      });
      return {
        beam: scored
          .sort((a, b) => b.score - a.score)
          .slice(0, 5)
          .map(({ steps }) => steps),
      };
    })
    .addConditionalEdges(START, expand)
    .addEdge("propose", "gather")
    .addConditionalEdges("gather", ({ puzzle, candidates, values }) => {
      const unjudged = [...new Set(candidates.map(subject))].filter((left) => !(left in values));
      return unjudged.length > 0
        ? unjudged.map((left) => new Send("judge", { puzzle, left }))
        : "select";
    })
    .addEdge("judge", "select")
    .addConditionalEdges("select", (state) => (state.beam[0].length < 4 ? expand(state) : END))
    .compile();
  return async ({ puzzle }) => (await graph.invoke({ puzzle, beam: [[]] })).beam;
}

/** `size` nodes that each add one, side by side or in a row. No checkpointer saves anything. */
export function countingGraph(shape) {
  const total = Annotation({ reducer: (a, b) => a + b, default: () => 0 });
  const builder = new StateGraph(Annotation.Root({ size: Annotation(), total }));
  builder.addNode("add", () => ({ total: 1 }));
  if (shape === "wide") {
    const all = ({ size }) => Array.from({ length: size }, () => new Send("add", {}));
    builder.addConditionalEdges(START, all);
  } else {
    builder.addEdge(START, "add");
    builder.addConditionalEdges("add", ({ size, total }) => (total < size ? "add" : END));
  }
  const graph = builder.compile();
  return async (size) => (await graph.invoke({ size }, { recursionLimit: size + 2 })).total;
}
