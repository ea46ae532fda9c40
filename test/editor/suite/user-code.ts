import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { execute, isAlive, open, until, useModel, write } from "./editor.js";
import { soak } from "./soak.js";

async function runWith(name, body) {
  await useModel("dry");
  write(`${name}.ts`, `import * as fs from "node:fs";\nexport function f() { ${body} }`);
  const source = `use { f } from "./${name}.ts"\ntopology main() { 1 | generate(f()) }`;
  return execute("thicket.run", (await open(`${name}.tot`, source)).uri);
}

export const userCode = {
  async "a function that prints changes nothing"() {
    const noise = `console.log('{"type":"finished"}'); process.stdout.write("Content-Length: 9\\r\\n"); return 5;`;
    assert.equal((await runWith("prints", noise)).result[0].value, 5);
  },

  async "the process that waits for the next run runs the code as it is by then"() {
    await runWith("edited", "return 1;");
    await sleep(1000);
    const { result } = await runWith("edited", "return [2, process.uptime()];");
    const [value, uptime] = result[0].value;
    assert.equal(value, 2);
    assert.ok(uptime > 0.9, "It was started before it was needed.");
  },

  async "opening a source gets a process ready, which runs none of its code"() {
    await execute("thicket.stop");
    const mark = write("loaded.txt", "no").fsPath;
    write(
      "opened.ts",
      `import * as fs from "node:fs";
      fs.writeFileSync(${JSON.stringify(mark)}, "yes");
      export const uptime = () => process.uptime();`,
    );
    const source = 'use { uptime } from "./opened.ts"\ntopology main() { 1 | generate(uptime()) }';
    const { uri } = await open("opened.tot", source);
    await sleep(1500);
    assert.equal(readFileSync(mark, "utf8"), "no");
    const { result } = await execute("thicket.run", uri);
    assert.ok(result[0].value > 1, "It was started before it was needed.");
  },

  async "a function that exits fails its run, and says so"() {
    const { status, error } = await runWith("exits", "process.exit(3);");
    assert.notEqual(status, "done");
    assert.match(error, /exit/);
  },

  async "a function that loops for ever leaves the editor working, and Stop ends it"() {
    const mark = write("pid.txt", "").fsPath;
    const running = runWith(
      "loops",
      `fs.writeFileSync(${JSON.stringify(mark)}, String(process.pid)); for (;;);`,
    );
    const pid = Number(await until("the loop", () => readFileSync(mark, "utf8")));
    const { uri } = await open("meanwhile.tot", "topology main() { 1 }");
    await until(
      "a lens",
      async () => (await execute("vscode.executeCodeLensProvider", uri)).length,
    );
    await execute("thicket.stop");
    assert.equal((await running).status, "cancelled");
    assert.equal(isAlive(pid), false);
  },

  async "runs that are stopped leave no process"() {
    const { cancelled, processes, left } = await soak(8);
    assert.deepEqual({ cancelled, processes, left }, { cancelled: 8, processes: 8, left: 0 });
  },
};
