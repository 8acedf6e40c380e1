import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { waitForFile, waitForFuse, waitForMounts } from "../../../src/plugins/fluid/wait-hooks.ts";
import { folderWith } from "../../support/cli.ts";

/** Runs a hook in a real shell, on a mount table of its own. `sleep` only counts, and runs `later` at its third call. */
function run(makeHook, { table = () => [], files = {}, later = ":" }) {
  const root = folderWith({ ...files, slept: "" });
  writeFileSync(`${root}/mounts`, ["overlay / overlay rw 0 0", ...table(root), ""].join("\n"));
  const [shell, flag, script] = makeHook(root).exec.command;
  const sleep = `sleep() { printf %s "$1" >>slept; calls=$((calls + 1)); if [ $calls = 3 ]; then ${later}; fi; }`;
  const { status, stderr } = spawnSync(shell, [flag, `${sleep}\n${script.replace("/proc/self/mounts", "mounts")}`], {
    cwd: root,
    encoding: "utf8",
  });
  return { status, stderr, seconds: readFileSync(`${root}/slept`, "utf8").length, root };
}

const mounted = (path, type) => (root) => [`source ${root}${path} ${type} rw 0 0`];
const sidecar = (subPath) => (root) => waitForFuse(`${root}/mnt/`, subPath);
const FUSE = mounted("/mnt/data", "fuse.alluxio-fuse");
const timedOut = (seconds, what) => ({
  status: 1,
  seconds,
  stderr: expect.stringContaining(`timed out waiting until ${what}`),
});

test.each([
  { name: "a mount that is there", hook: sidecar(), table: FUSE, want: { status: 0, seconds: 0 } },
  {
    name: "a mount that comes",
    hook: sidecar(),
    later: 'echo "x $PWD/mnt/data fuse rw 0 0" >>mounts',
    want: { status: 0, seconds: 3 },
  },
  {
    name: "a ThinRuntime's mount of another type",
    hook: sidecar(),
    table: mounted("/mnt/thin-fuse", "nfs4"),
    want: { status: 0 },
  },
  {
    name: "only the volume's bind mount",
    hook: sidecar(),
    table: mounted("/mnt", "ext4"),
    want: timedOut(30, "mounted"),
  },
  { name: "a neighbour's mount", hook: sidecar(), table: mounted("/mnt2/data", "fuse"), want: timedOut(30, "mounted") },
  {
    name: "a sub path that is there",
    hook: sidecar("a b/c"),
    table: FUSE,
    files: { "mnt/data/a b/c/file": "" },
    want: { status: 0, seconds: 0 },
  },
  {
    name: "a sub path that comes",
    hook: sidecar("train"),
    table: FUSE,
    later: "mkdir -p mnt/data/train",
    want: { status: 0, seconds: 3 },
  },
  { name: "a sub path that never comes", hook: sidecar("train"), table: FUSE, want: timedOut(30, "holds") },
  {
    name: "an application's path with a space",
    hook: (root) => waitForMounts([`${root}/my data`]),
    table: mounted("/my\\040data", "fuse"),
    want: { status: 0 },
  },
  {
    name: "one of an application's two mounts",
    hook: (root) => waitForMounts([`${root}/a`, `${root}/b`]),
    table: mounted("/a", "fuse"),
    want: timedOut(10, "mounted"),
  },
  {
    name: "a file that comes",
    hook: (root) => waitForFile(`${root}/done`, 5),
    later: ": >done",
    want: { status: 0, seconds: 3 },
  },
  { name: "a file that never comes", hook: (root) => waitForFile(`${root}/done`, 5), want: timedOut(5, "test -e") },
])("$name", ({ hook, want, ...world }) => {
  expect(run(hook, world)).toMatchObject(want);
});

test("a path is never run as a command", () => {
  const { status, root } = run(sidecar("'; touch ran; '$(touch ran)"), { table: FUSE });
  expect([status, existsSync(`${root}/ran`)]).toEqual([1, false]);
});
