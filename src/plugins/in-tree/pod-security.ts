import { after } from "../../kube/awaitable.ts";
import { equal } from "../../kube/json.ts";
import type { Kinds } from "../../kube/objects.ts";
import type { Labels } from "../../kube/selector.ts";
import { definePlugin, type Plugin, type ValidateContext } from "../../pipeline/plugin.ts";
import { type Modes, POD_KINDS, type PodHolder, reviewPod } from "../pod-security/review.ts";
import { LEVELS, type Level, minorOf, type Standard, VERSION } from "../pod-security/standards.ts";

const ENFORCE = "pod-security.kubernetes.io/enforce";
const WARN = "pod-security.kubernetes.io/warn";
const AUDIT = "pod-security.kubernetes.io/audit";

/** Holds Pods to the Pod Security levels that the labels of their namespace choose. */
export function namespacePodSecurity(): Plugin {
  return definePlugin({
    name: "PodSecurity",
    match: { kinds: [...POD_KINDS, "v1/Namespace"], operations: ["CREATE", "UPDATE"] },
    reads: ["v1/Namespace"],
    validate(context) {
      const { object, request, cluster } = context;
      if (object.kind === "Namespace") return checkLabels(context as ValidateContext<Kinds["v1/Namespace"]>);
      return after(cluster.get("v1/Namespace", request.namespace), (namespace) => {
        const labels = namespace?.metadata.labels;
        if (!labels || (labels[ENFORCE] ?? labels[WARN] ?? labels[AUDIT]) === undefined) return;
        reviewPod(context as ValidateContext<PodHolder>, modesOf(labels, minorOf(context.kubernetesVersion)));
      });
    },
  });
}

function modesOf(labels: Labels, serverMinor: number): Modes {
  const standardOf = (level: Level, version = "latest"): Standard =>
    version !== "latest" && VERSION.test(version)
      ? { level, version, minor: Math.min(minorOf(version), serverMinor) }
      : { level, version: "latest", minor: serverMinor };

  // A level that cannot be read fails closed when enforcing, and open otherwise.
  const enforced = levelOf(labels[ENFORCE] ?? "privileged");
  const enforceVersion = labels[`${ENFORCE}-version`];
  const warnVersion = labels[`${WARN}-version`];
  return {
    enforce: standardOf(enforced ?? "restricted", enforceVersion),
    warn:
      enforced && labels[WARN] === undefined
        ? standardOf(enforced, warnVersion ?? enforceVersion)
        : standardOf(levelOf(labels[WARN]) ?? "privileged", warnVersion),
    audit: standardOf(levelOf(labels[AUDIT]) ?? "privileged", labels[`${AUDIT}-version`]),
  };
}

function levelOf(label: string | undefined): Level | undefined {
  return LEVELS.find((level) => level === label);
}

function checkLabels({ object, oldObject, deny }: ValidateContext<Kinds["v1/Namespace"]>): void {
  const faults = labelFaults(object.metadata.labels);
  if (oldObject && equal(faults, labelFaults(oldObject.metadata.labels))) return;
  for (const [key, fault] of faults) deny(fault, { code: 422, field: `metadata.labels[${key}]` });
}

function labelFaults(labels: Labels = {}): [key: string, fault: string][] {
  const faults: [string, string][] = [];
  for (const key of [ENFORCE, AUDIT, WARN]) {
    const level = labels[key];
    if (level !== undefined && !levelOf(level)) faults.push([key, `"${level}" is not one of ${LEVELS.join(", ")}`]);
    const version = labels[`${key}-version`];
    if (version !== undefined && !VERSION.test(version)) {
      faults.push([`${key}-version`, `"${version}" is neither "latest" nor a version such as "v1.34"`]);
    }
  }
  return faults;
}
