import { clusterNames } from "../../../src/config/settings.ts";
import type { PathStep } from "../../../src/kube/field-errors.ts";
import type { Project } from "../project.ts";

const NO_FILES = "a Worker has no files: name one of its secrets with env";

/** Throws for each setting that a Worker could not honour, and for a cluster that anyone could call by oversight. */
export function refuseWhatNeedsAHost(project: Project): void {
  const faults = clusterNames(project.config).flatMap((name) =>
    [...faultsOf(project, name)].map(([path, problem]) =>
      [project.placeOf(name === undefined ? path : ["clusters", name, ...path]), problem].filter(Boolean).join(": "),
    ),
  );
  if (faults.length > 0) throw new Error(faults.join("\n"));
}

function* faultsOf(project: Project, name: string | undefined): Generator<[PathStep[], string]> {
  const { callers, reader } = project.settings(name);
  if (!callers && !project.config.allowAnonymous) {
    yield [[], "anyone can reach a Worker: give callers in postern.yaml, or set allowAnonymous"];
  }
  if (callers?.clientNames) {
    yield [["callers", "clientNames"], "a Worker is not told of client certificates: use tokens"];
  }
  for (const sort of ["tokens", "secretPaths"] as const) {
    for (const [index, { file }] of (callers?.[sort] ?? []).entries()) {
      if (file) yield [["callers", sort, index], NO_FILES];
    }
  }
  if (reader && !reader.server) {
    yield [["reader"], "a Worker has no kubeconfig or service account: give server and token"];
  }
  if (reader?.token?.file) yield [["reader", "token"], NO_FILES];
  if (reader?.ca) yield [["reader", "ca"], "a Worker's fetch takes no CA: make the platform trust it, and drop this"];
}
