// Debugs a program through `thicket dap`, over the real protocol.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { DebugClient } from "@vscode/debugadapter-testsupport";
import { onTestFinished } from "vitest";
import { startModelServer } from "../support/model-server.js";

const THREAD = { threadId: 1 };

/** A breakpoint's `at` is text that its line holds. Resolves once the run has been let go. */
export async function debug(source, { breakpoints = [], filters = [], files, ...options } = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "thicket dap é ")));
  const program = join(folder, "main.tot");
  for (const [name, text] of Object.entries({ "main.tot": source, ...files })) {
    writeFileSync(join(folder, name), text);
  }
  const server = await startModelServer(options.server);
  const env = { ...process.env, ...options.env };
  const adapter = spawn(process.execPath, [resolve("dist/cli.js"), "dap"], { cwd: folder, env });
  const client = new DebugClient("node", "", "thicket");
  client.connect(adapter.stdout, adapter.stdin);
  onTestFinished(async () => {
    if (adapter.exitCode === null) {
      adapter.stdin.end();
      await once(adapter, "exit");
    }
    await server.close();
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });

  const session = sessionOn(client, source.split("\n"), program);
  await client.initializeRequest({ adapterID: "thicket" });
  const set = await session.setBreakpoints(breakpoints);
  await client.setExceptionBreakpointsRequest({ filters });
  const launch = { program, model: "scripted", baseUrl: server.url, ...options.launch };
  await client.launchRequest(launch);
  await client.configurationDoneRequest();
  return { ...session, set, server, folder, adapter };
}

function sessionOn(client, lines, program) {
  const output = [];
  const halts = [];
  let wake = () => {};
  client.on("output", ({ body }) => output.push(body.output));
  for (const name of ["stopped", "terminated"]) {
    client.on(name, ({ body }) => wake(halts.push(body?.reason ? body : { reason: name })));
  }

  const frames = async () => (await client.stackTraceRequest(THREAD)).body.stackFrames;
  const evaluate = async (expression, frameId = 1) =>
    (await client.evaluateRequest({ expression, frameId })).body.result;
  const members = async (variablesReference) =>
    (await client.variablesRequest({ variablesReference })).body.variables;
  const scopes = async (frameId = 1) => (await client.scopesRequest({ frameId })).body.scopes;

  /** The next stop, with the word that it is on, or the end. */
  async function halt() {
    while (halts.length === 0) await new Promise((resolve) => (wake = resolve));
    const body = halts.shift();
    if (body.reason === "terminated") return body;
    const [{ line, column }] = await frames();
    return { ...body, on: lines[line - 1]?.slice(column - 1).match(/\w+/)?.[0] };
  }

  async function setBreakpoints(wanted, path = program) {
    const breakpoints = wanted.map(({ at, ...rest }) => ({
      line: lines.findIndex((line) => line.includes(at)) + 1,
      ...rest,
    }));
    return (await client.setBreakpointsRequest({ source: { path }, breakpoints })).body.breakpoints;
  }

  async function variables(frameId) {
    const all = {};
    for (const { name, variablesReference } of await scopes(frameId)) {
      const list = await members(variablesReference);
      all[name] = Object.fromEntries(list.map((one) => [one.name, one.value]));
    }
    return all;
  }

  async function go(command) {
    await client.send(command, THREAD);
    return halt();
  }

  const printed = () => output.join("");
  return {
    client,
    halt,
    go,
    frames,
    evaluate,
    members,
    scopes,
    variables,
    setBreakpoints,
    printed,
  };
}
