// Typing in a 2,000-line file, timed at the client's end of the built language server's pipes.
import { spawn } from "node:child_process";
import { createProtocolConnection } from "vscode-languageserver/node";

const LINES = 2000;
const WARM_UP = 20;
const KEYSTROKES = 100;
const URI = "untitled:large.got";

function section(number) {
  return `# Step ${number}: propose, judge and merge.
prompt propose_${number}(state: State, hint = "") -> [State] { temperature: 0.7 } """
  We are working on \${task}. So far: \${join(state.steps, "; ")}.
  Suggest next steps. \${hint}
"""

prompt judge_${number}(state) -> "sure" | "likely" | "impossible" "Judge \${state}."

topology step_${number}(start: State) {
  let found = start
    | search("beam", width: width, depth: 2, goal: len(it.left) == 0) {
        | branch(propose_${number}(it), max: 3)
        | unique(it.left)
        | score(worth[judge_${number}(it)], n: 2)
      }
  return found
    | keep(2)
    | aggregate({ left: them[0].left, steps: flatten([one.steps for one in them]) })
}

`;
}

/** Every topology is reached from `main`, so each keystroke also plans the whole file. */
export function largeProgram() {
  const sections = Array.from({ length: Math.ceil(LINES / 21) }, (_, number) => number);
  return `input task: text = "a puzzle"
param width = 2
const worth = { sure: 20, likely: 1, impossible: 0 }
type State = { left: [number], steps: [text] }

${sections.map(section).join("")}topology main() {
  { left: [1, 2, 3], steps: [] }
${sections.map((number) => `  | step_${number}\n`).join("")}}
`;
}

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

function row(work, times, limit) {
  const sorted = times.slice(WARM_UP).sort((a, b) => a - b);
  const [median, slow] = [0.5, 0.95].map((share) => sorted[Math.floor(share * sorted.length)]);
  return {
    work,
    measured: `median ${median.toFixed(1)} ms, 95th percentile ${slow.toFixed(1)} ms`,
    target: `under ${limit} ms`,
    met: median < limit,
  };
}

export async function measure() {
  const server = spawn(process.execPath, ["dist/language-server.js", "--stdio"]);
  const connection = createProtocolConnection(server.stdout, server.stdin);
  let onDiagnostics;
  connection.onNotification("textDocument/publishDiagnostics", (sent) => onDiagnostics(sent));
  /** Each edit changes the bound, so the diagnostics come twice: at once, then with the new cost. */
  function diagnosed(method, params) {
    const startedAt = performance.now();
    const times = [];
    void connection.sendNotification(method, params);
    return new Promise((resolve, reject) => {
      onDiagnostics = ({ diagnostics }) => {
        const error = diagnostics.find(({ severity }) => severity === 1);
        if (error) reject(new Error(`The benchmark's file has an error: ${error.message}`));
        if (times.push(performance.now() - startedAt) === 2) resolve(times);
      };
    });
  }
  connection.listen();

  try {
    const text = largeProgram();
    await connection.sendRequest("initialize", { processId: null, capabilities: {} });
    await diagnosed("textDocument/didOpen", {
      textDocument: { uri: URI, languageId: "thicket", version: 0, text },
    });

    const lines = text.split("\n");
    const line = lines.findIndex((one) => one.includes("score(worth[judge_50"));
    const at = (piece) => ({ line, character: lines[line].indexOf(piece) });
    let version = 0;
    // A digit is typed and then deleted, so that all the text after it moves.
    const keystroke = () => {
      const start = at("2)");
      const isTyping = ++version % 2 === 1;
      const end = { line, character: start.character + (isTyping ? 0 : 1) };
      const change = { range: { start, end }, text: isTyping ? "1" : "" };
      return { textDocument: { uri: URI, version }, contentChanges: [change] };
    };
    const complete = () =>
      connection.sendRequest("textDocument/completion", {
        textDocument: { uri: URI },
        position: at("it)"),
      });

    const times = { diagnostics: [], cost: [], completion: [], both: [] };
    for (let round = 0; round < WARM_UP + KEYSTROKES; round++) {
      const [first, withCost] = await diagnosed("textDocument/didChange", keystroke());
      times.diagnostics.push(first);
      times.cost.push(withCost);
      times.completion.push(await timed(complete));
      const published = diagnosed("textDocument/didChange", keystroke());
      times.both.push(await timed(complete));
      await published;
    }

    const size = `${lines.length.toLocaleString("en-US")} lines`;
    return [
      row(`Keystroke to diagnostics, ${size}`, times.diagnostics, 50),
      row("Keystroke to the new cost bound's warning", times.cost, 50),
      row(`Completion, ${size}`, times.completion, 20),
      row(`Completion asked for together with a keystroke, ${size}`, times.both, 20),
    ];
  } finally {
    connection.dispose();
    server.kill();
  }
}
