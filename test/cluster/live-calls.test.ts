import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { separateCalls, sharedCalls } from "../../src/cluster/live-calls.ts";

const bounds = { maxInFlight: 2, maxWaiting: 3, timeoutMs: 1000 };
const never = () => new Promise(() => {});
const taking = (ms, value) => () => new Promise((resolve) => setTimeout(resolve, ms, value));

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

describe.each([sharedCalls, separateCalls].map((make) => [make.name, make]))("%s", (_, make) => {
  async function fullyBusy() {
    const run = make(bounds);
    for (const key of ["a", "b"]) run(key, never);
    await vi.advanceTimersByTimeAsync(0);
    return run;
  }

  test("makes no more calls at once than its bound", async () => {
    const run = make(bounds);
    const call = vi.fn(taking(100, "done"));

    const answers = Promise.all(["a", "b", "c"].map((key) => run(key, call)));

    await vi.advanceTimersByTimeAsync(99);
    expect(call).toHaveBeenCalledTimes(2);
    await vi.advanceTimersByTimeAsync(200);
    expect(await answers).toEqual(["done", "done", "done"]);
  });

  test("frees the place of a call that fails", async () => {
    const run = make(bounds);
    for (const key of ["a", "b", "c"]) {
      await expect(run(key, () => Promise.reject(new Error(key)))).rejects.toThrow(key);
    }
  });

  test("refuses at once when the queue is full", async () => {
    const run = await fullyBusy();
    for (const key of ["c", "d", "e"]) run(key, never);

    await expect(run("f", never)).rejects.toThrow("too many lookups");
  });

  test("refuses a call whose turn does not come in time", async () => {
    const waiting = (await fullyBusy())("c", never).catch((error) => error.message);

    await vi.advanceTimersByTimeAsync(1100);

    expect(await waiting).toContain("too many lookups");
  });
});

test("callers share a call that is waiting, but not one that has been sent", async () => {
  const run = sharedCalls(bounds);
  const early = [run("a", taking(100, "old")), run("a", taking(100, "unused"))];
  await vi.advanceTimersByTimeAsync(50);

  const late = [run("a", taking(100, "new")), run("a", taking(100, "unused"))];
  await vi.advanceTimersByTimeAsync(200);

  expect(await Promise.all([...early, ...late])).toEqual(["old", "old", "new", "new"]);
});

test("at the edge, the places of cancelled requests come free again", async () => {
  const run = separateCalls(bounds);
  for (const key of ["a", "b"]) run(key, never);

  await vi.advanceTimersByTimeAsync(2000);

  expect(await run("c", async () => "done")).toBe("done");
});
