import { readFileSync } from "node:fs";

const TICK_MICROSECONDS = 10_000;
const SAMPLES = 151;
const TURNS = 12;
const MEAN_TURN_MS = 5;

type Task = () => unknown;

/** CPU microseconds for one call. */
export async function cpuOf(task: Task): Promise<number> {
  return (await medianSample([task], ([cpu]) => cpu))[0];
}

/** The sample whose ratio is the median. A machine's speed drifts, but hardly within one sample. */
export function cpuOfBoth(first: Task, second: Task): Promise<number[]> {
  return medianSample([first, second], ([a, b]) => a / b);
}

async function medianSample(tasks: readonly Task[], measure: (cpus: number[]) => number): Promise<number[]> {
  const samples: number[][] = [];
  while (samples.length < SAMPLES) samples.push(await sample(tasks));
  return samples.sort((a, b) => measure(a) - measure(b))[SAMPLES >> 1];
}

/** Turns vary in order and length. At a fixed beat, the collector or the scheduler can keep landing on one task. */
async function sample(tasks: readonly Task[]): Promise<number[]> {
  const totals = tasks.map((task) => ({ task, cpu: 0, calls: 0 }));
  for (let turn = 0; turn < TURNS; turn++) {
    for (const total of Math.random() < 0.5 ? totals : totals.toReversed()) {
      const before = process.cpuUsage();
      const end = performance.now() + MEAN_TURN_MS * (0.5 + Math.random());
      for (; performance.now() < end; total.calls++) await total.task();
      const { user, system } = process.cpuUsage(before);
      total.cpu += user + system;
    }
  }
  return totals.map(({ cpu, calls }) => cpu / calls);
}

/** Needs `--expose-gc`. */
export function heapMb(): number {
  // The second pass takes what weak references let go of in the first.
  globalThis.gc?.();
  globalThis.gc?.();
  return process.memoryUsage().heapUsed / 1e6;
}

export function microseconds(value: number): string {
  return `${Number(value.toPrecision(3)).toLocaleString("en")} µs`;
}

/** CPU microseconds since a process started. */
export function cpuOfProcess(pid: number): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 13);
  return (Number(user) + Number(system)) * TICK_MICROSECONDS;
}

export function residentMb(pid: number): number {
  return (Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) * 1024) / 1e6;
}

export function milliseconds(value: number): string {
  return `${Number(value.toPrecision(3)).toLocaleString("en")} ms`;
}

export function megabytes(value: number): string {
  return `${Math.round(value)} MB`;
}
