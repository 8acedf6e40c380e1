import type { Container, EnvVar } from "../../../schemas/types/core-v1.ts";
import { parseFlag } from "../../kube/values/flag.ts";
import { Refusal } from "../refusal.ts";
import { type DatasetClaim, type Pod, volumesOf } from "./datasets.ts";
import { isFuseContainer } from "./mounts.ts";
import { waitForFile } from "./wait-hooks.ts";

const PREFIX = "file-prefetcher.fluid.io/";
const STATUS_MOUNT = { name: "fluid-file-prefetcher-status-vol", mountPath: "/tmp/fluid-file-prefetcher/status" };

/** Adds a container that reads files ahead of the application, if the Pod's annotations ask for one. */
export function addPrefetcher(pod: Pod, claims: readonly DatasetClaim[], defaultImage: string): void {
  const { annotations = {} } = pod.metadata;
  const setting = (name: string): string | undefined => annotations[PREFIX + name];
  if (setting("inject") !== "true" || setting("inject-done") === "true") return;
  const files = filesToFetch(pod, claims, setting("file-list"));
  if (files.length === 0) return;

  const isAsync = parseFlag(setting("async-prefetch") ?? "false") ?? refuse("async-prefetch", "true or false");
  const seconds = parseSeconds(setting("prefetch-timeout-seconds") ?? "120");
  const volumes = [...new Set(files.map(({ volume }) => volume))];
  const prefetcher: Container = {
    name: "fluid-file-prefetcher",
    image: setting("image") || defaultImage,
    env: [
      { name: "FILE_PREFETCHER_FILE_LIST", value: files.map(({ path }) => path).join(";") },
      { name: "FILE_PREFETCHER_ASYNC_PREFETCH", value: String(isAsync) },
      { name: "FILE_PREFETCHER_TIMEOUT_SECONDS", value: String(seconds) },
      ...parseEnvironment(setting("extra-envs") ?? ""),
    ],
    volumeMounts: [...volumes.map((name) => ({ name, mountPath: `/data/${name}` })), { ...STATUS_MOUNT }],
  };

  const { containers } = pod.spec;
  if (isAsync) {
    for (const each of containers) if (!isFuseContainer(each)) (each.volumeMounts ??= []).push({ ...STATUS_MOUNT });
  } else prefetcher.lifecycle = { postStart: waitForFile(`${STATUS_MOUNT.mountPath}/prefetcher.status`, seconds) };
  containers.splice(containers.findLastIndex(isFuseContainer) + 1, 0, prefetcher);
  pod.spec.volumes?.push({ name: STATUS_MOUNT.name, emptyDir: {} });
  annotations[`${PREFIX}inject-done`] = "true";
}

/** Entries that are not `pvc://<dataset claim>[/<glob>]` are passed over. */
function filesToFetch(pod: Pod, claims: readonly DatasetClaim[], list = "<ALL>"): { volume: string; path: string }[] {
  const entries = list === "<ALL>" ? claims.map(({ claim }) => `pvc://${claim}`) : list.split(";");
  return entries.flatMap((entry) => {
    if (!entry.startsWith("pvc://")) return [];
    const [name, ...glob] = entry.slice("pvc://".length).split("/");
    const steps = glob.length > 0 ? withinRoot(glob) : ["**"];
    const named = claims.filter(({ claim }) => claim === name);
    return volumesOf(pod, named).map(({ name: volume }) => ({ volume, path: ["/data", volume, ...steps].join("/") }));
  });
}

/** Resolves `.` and `..`, which cannot lead out of the volume. */
function withinRoot(steps: readonly string[]): string[] {
  const kept: string[] = [];
  for (const step of steps) {
    if (step === "..") kept.pop();
    else if (step && step !== ".") kept.push(step);
  }
  return kept;
}

function parseSeconds(text: string): number {
  return /^\d{1,9}$/.test(text) ? Number(text) : refuse("prefetch-timeout-seconds", "a whole number of seconds");
}

function parseEnvironment(text: string): EnvVar[] {
  return text
    .split(" ")
    .filter(Boolean)
    .map((pair) => {
      const equals = pair.indexOf("=");
      if (equals < 1) refuse("extra-envs", "NAME=value pairs with spaces between them");
      return { name: pair.slice(0, equals), value: pair.slice(equals + 1) };
    });
}

function refuse(annotation: string, expected: string): never {
  throw new Refusal(`annotation ${PREFIX}${annotation}: expected ${expected}`);
}
