import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { execute, isAlive, open, until, withServer, write } from "./editor.js";

const SOURCE = `use { pid } from "./pid.ts"
prompt say(text) "\${text}"
topology main() {
  range(200) | branch(it) | generate("thought \${it}") | score(len(it)) | keep(1) | generate(say(pid()))
}`;

function heapMegabytes() {
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  return process.memoryUsage().heapUsed / 1e6;
}

/** Starts runs of 400 thoughts, and stops each while its request is open. */
export function soak(runs) {
  return withServer(
    { intercept: () => ({ events: [": wait\n\n"], ending: "hang" }) },
    async (server) => {
      write("pid.ts", "export const pid = () => process.pid;");
      const { uri } = await open("soak.tot", SOURCE);
      const pids = [];
      const heap = [];
      let cancelled = 0;
      for (let turn = 0; turn < runs; turn++) {
        const running = execute("thicket.run", uri);
        pids.push(Number((await until("a request", () => server.requests.pop())).prompt));
        await execute("thicket.stop");
        if ((await running).status === "cancelled") cancelled++;
        // The first tenth loads code and fills caches.
        if (turn === Math.floor(runs / 10) || turn === runs - 1) heap.push(heapMegabytes());
      }
      return { cancelled, processes: new Set(pids).size, left: pids.filter(isAlive).length, heap };
    },
  );
}
