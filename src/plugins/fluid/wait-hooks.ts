// The kubelet starts the next container only after a postStart hook ends, so a hook that waits holds the application
// back. The scripts need a POSIX shell and `sleep`, and nothing from the cluster.
import type { LifecycleHandler } from "../../../schemas/types/core-v1.ts";

const SIDECAR_SECONDS = 30;
const APPLICATION_SECONDS = 10;

const WAIT = `wait_until() {
  left=$1; shift
  until "$@"; do
    if [ "$left" -le 0 ]; then echo "timed out waiting until $*" >&2; exit 1; fi
    left=$((left - 1)); sleep 1
  done
}`;

// The volume's own bind mount is there from the start, and does not count. A ThinRuntime may mount any type, but
// Fluid always names the mount point NAME-fuse.
const MOUNTED = `mounted() {
  while read -r _ point type _; do
    case "$point/" in "$1"/*) case "$type $point" in *fuse*" "* | *-fuse) return 0 ;; esac ;; esac
  done </proc/self/mounts
  return 1
}`;

const HOLDS = `holds() {
  for found in "$1"/*/"$2"; do [ -e "$found" ] && return 0; done
  return 1
}`;

/** For the sidecar: a FUSE mount appears under `directory`, and then the sub path inside that. */
export function waitForFuse(directory: string, subPath: string | undefined): LifecycleHandler {
  const subPathSteps = subPath
    ? [HOLDS, `wait_until ${SIDECAR_SECONDS} holds ${quote(directory)} ${quote(subPath)}`]
    : [];
  return shell(MOUNTED, untilMounted(directory, SIDECAR_SECONDS), ...subPathSteps);
}

/** For an application: each of its datasets is mounted. */
export function waitForMounts(paths: readonly string[]): LifecycleHandler {
  return shell(MOUNTED, ...paths.map((path) => untilMounted(path, APPLICATION_SECONDS)));
}

export function waitForFile(path: string, seconds: number): LifecycleHandler {
  return shell(`wait_until ${seconds} test -e ${quote(path)}`);
}

function untilMounted(path: string, seconds: number): string {
  // The mount table holds clean paths, with blanks and backslashes in octal.
  const clean = `/${path.split("/").filter(Boolean).join("/")}`;
  const listed = clean.replace(/[ \t\n\\]/g, (char) => `\\${char.charCodeAt(0).toString(8).padStart(3, "0")}`);
  return `wait_until ${seconds} mounted ${quote(listed)}`;
}

function quote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

function shell(...lines: string[]): LifecycleHandler {
  return { exec: { command: ["sh", "-c", [WAIT, ...lines].join("\n")] } };
}
