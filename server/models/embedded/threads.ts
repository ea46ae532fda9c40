// llama.cpp's threads wait for one another by spinning, so with more threads than free cores it
// runs tens of times slower than with one. Their number therefore follows what is free.
import { availableParallelism, cpus } from "node:os";
import type { Llama } from "node-llama-cpp";

const WINDOW_MS = 300;
/** A core counts as free while other programs take no more of it than this. */
const TOLERATED_SHARE = 0.3;

export class Threads {
  /** The library's own default is at least 4, whatever the machine has. */
  private readonly most: number;
  private readonly chosen = Math.floor(Number(process.env.THICKET_THREADS));
  private last = clocks();

  constructor(private readonly llama: Llama) {
    const cores = Math.min(availableParallelism(), llama.cpuMathCores);
    this.most = this.chosen > 0 ? this.chosen : cores;
    llama.maxThreads = this.most;
  }

  /** A context never uses more threads than were allowed when it was made. */
  async withAll<T>(create: () => Promise<T>): Promise<T> {
    const allowed = this.llama.maxThreads;
    this.llama.maxThreads = this.most;
    return create().finally(() => (this.llama.maxThreads = allowed));
  }

  adjust(): void {
    const elapsed = performance.now() - this.last.wall;
    if (this.chosen > 0 || elapsed < WINDOW_MS) return;
    const now = clocks();
    const free = (now.ours - this.last.ours + now.idle - this.last.idle) / elapsed;
    this.last = now;
    // Some sandboxes keep no count of idle time.
    if (now.idle === 0) return;
    this.llama.maxThreads = Math.max(1, Math.min(this.most, Math.floor(free + TOLERATED_SHARE)));
  }
}

/** In milliseconds. */
function clocks() {
  const { user, system } = process.cpuUsage();
  const idle = cpus().reduce((sum, { times }) => sum + times.idle, 0);
  return { wall: performance.now(), ours: (user + system) / 1000, idle };
}
