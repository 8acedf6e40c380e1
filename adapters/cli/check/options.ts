import type { Flags } from "../command.ts";
import { CONNECTION_OPTIONS } from "../connection.ts";
import { UsageError } from "../flags.ts";
import { SERVER_OPTIONS } from "../project/server-flags.ts";
import { CLUSTER_OPTION, PROJECT_OPTIONS } from "../project.ts";
import { OUTPUT_OPTION } from "../report/report.ts";

export const CHECK_OPTIONS = {
  ...PROJECT_OPTIONS,
  ...CLUSTER_OPTION,
  "kubernetes-version": { value: "VERSION", help: "Such as 1.33, instead of the configuration's or the newest" },
  ...SERVER_OPTIONS,
  namespace: { value: "NAME", short: "n", help: "For objects that name none" },
  as: { value: "USER", help: "The user who makes the requests" },
  "as-group": { value: "GROUP", multiple: true, help: "A group of that user" },
  old: { value: "PATH", multiple: true, help: "Earlier versions: an object found there is checked as an update" },
  "ignore-missing-schemas": { help: "Count a custom resource that lacks its CRD as unchecked, not denied" },
  output: OUTPUT_OPTION,
  diff: { help: "Show what defaults and mutators change" },
  explain: { help: "Show each step, and why it matched or not" },
  print: { help: "Print the admitted manifests; the report goes to standard error" },
  server: { help: "Send each object to a cluster as a strict dry run" },
  ...CONNECTION_OPTIONS,
} as const;

export type CheckFlags = Flags<typeof CHECK_OPTIONS>;

/** A flag that would have no effect is refused, not ignored. */
export function refuseConflicts(flags: CheckFlags): void {
  const { server, explain, output = "text" } = flags;
  if (explain && output !== "text" && output !== "json") throw new UsageError("--explain needs --output text or json");
  if (!server && (flags.kubeconfig || flags.context)) throw new UsageError("--kubeconfig and --context need --server");
  if (server && flags.old.length > 0) {
    throw new UsageError("--server reads the old objects from the cluster: leave out --old");
  }
  if (server && flags["as-group"].length > 0) {
    throw new UsageError("--server can impersonate a user, but not --as-group");
  }
}
