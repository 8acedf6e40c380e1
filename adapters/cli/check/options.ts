import { relative, resolve, sep } from "node:path";
import type { Flags } from "../command.ts";
import { CONNECTION_OPTIONS } from "../connection.ts";
import { UsageError } from "../flags.ts";
import { SERVER_OPTIONS } from "../project/server-flags.ts";
import { CLUSTER_OPTION, PROJECT_OPTIONS, type Project } from "../project.ts";
import { OUTPUT_OPTION } from "../report/report.ts";

export const SKIP_PODS_OPTION = {
  "skip-pods": { help: "Do not judge the Pods that workloads would make" },
} as const;

export const CHECK_OPTIONS = {
  ...PROJECT_OPTIONS,
  ...CLUSTER_OPTION,
  "kubernetes-version": { value: "VERSION", help: "Such as 1.33, instead of the configuration's or the newest" },
  ...SERVER_OPTIONS,
  namespace: { value: "NAME", short: "n", help: "For objects that name none" },
  as: { value: "USER", help: "The user who makes the requests" },
  "as-group": { value: "GROUP", multiple: true, help: "A group of that user" },
  via: { value: "WAY", choices: ["apply", "server-side", "create"], help: "How the objects are sent" },
  old: {
    value: "PATH|git:REF",
    multiple: true,
    help: "What is running: an object found there is checked as an update",
  },
  ...SKIP_PODS_OPTION,
  exclude: { value: "GLOB", multiple: true, help: "Leave out these paths, written as in .gitignore" },
  values: { value: "FILE", multiple: true, help: "Values for the chart that holds the file, or else for every chart" },
  "allow-remote": { help: "Let kustomize and helm fetch remote bases and dependencies" },
  catalog: { value: "DIR|URL", multiple: true, help: "A catalogue of JSON Schemas for custom resources" },
  "ignore-missing-schemas": { help: "Count a custom resource that lacks its CRD as unchecked, not denied" },
  "fail-on-warning": { help: "Exit with 1 if there is a warning" },
  output: OUTPUT_OPTION,
  diff: { help: "Show what defaults and mutators change" },
  explain: { help: "Show each step, and why it matched or not" },
  print: { help: "Print the admitted manifests; the report goes to standard error" },
  server: { help: "Send each object to a cluster as a strict dry run" },
  ...CONNECTION_OPTIONS,
} as const;

export type CheckFlags = Flags<typeof CHECK_OPTIONS>;

/** Adds the `check` section of postern.yaml. A flag replaces its key, but excluded paths and catalogues add up. */
export function withConfigured(flags: CheckFlags, project: Project): CheckFlags {
  const configured = project.config.check ?? {};
  const paths = (list: readonly string[] = []): string[] =>
    list.map((path) => (/^(?:git:|https?:\/\/)/.test(path) ? path : project.path(path)));
  const either = (given: string[], other: string[] = []): string[] => (given.length > 0 ? given : other);
  const server = flags.server || (configured.server ?? false);
  return {
    ...flags,
    cluster: flags.cluster ?? configured.cluster,
    namespace: flags.namespace ?? configured.namespace,
    as: flags.as ?? configured.as,
    "as-group": either(flags["as-group"], configured.asGroups),
    via: flags.via ?? configured.via,
    old: either(flags.old, server ? [] : paths(configured.old)),
    "skip-pods": flags["skip-pods"] || (configured.skipPods ?? false),
    exclude: [...(configured.exclude ?? []).map((pattern) => fromConfig(pattern, project)), ...flags.exclude],
    values: either(flags.values, paths(configured.values)),
    "allow-remote": flags["allow-remote"] || (configured.allowRemote ?? false),
    catalog: [...flags.catalog, ...paths(configured.catalog)],
    "ignore-missing-schemas": flags["ignore-missing-schemas"] || (configured.ignoreMissingSchemas ?? false),
    "fail-on-warning": flags["fail-on-warning"] || (configured.failOnWarning ?? false),
    output: flags.output ?? configured.output,
    diff: flags.diff || (configured.diff ?? false),
    explain: flags.explain || (configured.explain ?? false),
    print: flags.print || (configured.print ?? false),
    server,
    kubeconfig: flags.kubeconfig ?? (server && configured.kubeconfig ? project.path(configured.kubeconfig) : undefined),
    context: flags.context ?? (server ? configured.context : undefined),
  };
}

/** A pattern with a slash before its end starts from the configuration's folder. Any other matches at every depth. */
function fromConfig(pattern: string, project: Project): string {
  const [, negation = "", path = ""] = /^(!?)(.*)/.exec(pattern) ?? [];
  const folder = relative(project.cwd, resolve(project.cwd, project.path("."))).replaceAll(sep, "/");
  return folder && /\/./.test(path) ? `${negation}${folder}/${path.replace(/^\.?\//, "")}` : pattern;
}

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
