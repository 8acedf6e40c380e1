// What the in-tree plugins read.
import { objectOf } from "../../plugins/objects.ts";
import type { Draw } from "./draw.ts";

/** Each in rising order. Two of the last add up to more than 64 bits hold. */
export const AMOUNTS = {
  cpu: ["0", "0.0001", "50m", "100m", "0.25", "333m", "1", "1500m", "2", "8"],
  memory: ["0", "1", "64Mi", "100M", "128Mi", "0.25Gi", "1e9", "1Gi", "4Gi", "1Pi", "7Ei"],
  "ephemeral-storage": ["0", "1k", "1Mi", "10Mi", "100Mi", "1G", "1Gi", "2Gi", "10Gi", "1Ti", "9E"],
};
const MINORS = [0, 7, 8, 18, 19, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 99];

export function toleration({ one, maybe }: Draw) {
  const key = maybe(0.85, "node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable", "sandbox", "sandbox");
  const operator = key ? maybe(0.8, "Equal", "Exists") : "Exists";
  const effect = maybe(0.7, "NoExecute", "NoExecute", "NoSchedule");
  const tolerationSeconds = effect === "NoExecute" ? maybe(0.5, 0, 60, 300, 900) : undefined;
  return { key, operator, effect, tolerationSeconds, value: operator === "Exists" ? undefined : one("", "on") };
}

export function clusterResources(draw: Draw) {
  const { one, maybe, upTo } = draw;
  const defaultClass = one("low", "high", "none");
  const marked = (...keys) => ({ annotations: maybe(0.7, { [one(...keys)]: one("true", "true", "True", "false") }) });
  const storageMarks = ["", ".beta"].map((stage) => `storageclass${stage}.kubernetes.io/is-default-class`);
  return [
    ...Object.entries({ low: -5, high: 1000 }).map(([name, value]) =>
      objectOf("scheduling.k8s.io/v1/PriorityClass", name, {
        value,
        globalDefault: name === defaultClass,
        preemptionPolicy: maybe(0.5, "Never"),
      }),
    ),
    ...["kata", "gvisor", "runc"].map((name) =>
      objectOf("node.k8s.io/v1/RuntimeClass", name, {
        handler: name,
        overhead: maybe(0.5, {}, { podFixed: { cpu: "0.25", memory: "1Ki" } }, { podFixed: { cpu: "250m" } }),
        scheduling: maybe(0.7, {
          nodeSelector: maybe(0.6, { pool: "a" }, { pool: "" }),
          tolerations: upTo(1, () => toleration(draw)),
        }),
      }),
    ),
    ...["slow", "fast", "warm"].flatMap((name) => [
      objectOf("storage.k8s.io/v1/StorageClass", name, {
        metadata: marked(...storageMarks),
        provisioner: "example.com/disk",
      }),
      objectOf("networking.k8s.io/v1/IngressClass", name, {
        metadata: marked("ingressclass.kubernetes.io/is-default-class"),
        spec: { controller: "example.com/proxy" },
      }),
    ]),
  ];
}

export function securityLabels({ maybe }: Draw, typos = 0) {
  return Object.fromEntries(
    ["enforce", "warn", "audit"].flatMap((mode) => [
      [
        `pod-security.kubernetes.io/${mode}`,
        maybe(typos, "", "Baseline") ?? maybe(0.55, "privileged", "baseline", "baseline", "restricted", "restricted"),
      ],
      [
        `pod-security.kubernetes.io/${mode}-version`,
        maybe(typos, "", "1.30", "v1.030", "v2.0", "v1.30.1") ??
          maybe(0.6, "latest", ...MINORS.map((minor) => `v1.${minor}`)),
      ],
    ]),
  );
}

export function namespacedResources(draw: Draw, namespace: string) {
  const { chance, maybe } = draw;
  const account = (name) =>
    objectOf("v1/ServiceAccount", name, {
      metadata: {
        namespace,
        annotations: maybe(0.3, { "kubernetes.io/enforce-mountable-secrets": draw.one("true", "1", "no") }),
      },
      automountServiceAccountToken: maybe(0.4, true, false),
      secrets: maybe(0.6, [{ name: "listed" }]),
      imagePullSecrets: maybe(0.4, [{ name: "listed" }]),
    });
  const range = (name, types) =>
    objectOf("v1/LimitRange", name, {
      metadata: { namespace },
      spec: { limits: types.map((type) => limitItem(draw, type)) },
    });
  // Only one has defaults, as the server takes a namespace's ranges in no fixed order.
  const ranges = [range("a", ["Container", "PersistentVolumeClaim"]), range("b", ["Pod"])];
  return [account("default"), account("robot"), ...ranges.filter(() => chance(0.35))];
}

function limitItem({ chance, maybe, one }: Draw, type: string) {
  if (type === "PersistentVolumeClaim") {
    return { type, ...one({ min: { storage: "1Gi" } }, { max: { storage: "2G" } }) };
  }
  const item = { type, min: {}, defaultRequest: {}, default: {}, max: {}, maxLimitRequestRatio: {} };
  for (const [name, amounts] of Object.entries(AMOUNTS).filter(() => chance(0.5))) {
    item.min[name] = maybe(0.5, ...amounts.slice(0, 4));
    item.max[name] = maybe(0.5, ...amounts.slice(7, 9));
    item.maxLimitRequestRatio[name] = maybe(0.25, "1", "1.5", "2", "3.003", "4");
    if (type === "Pod") continue;
    item.defaultRequest[name] = maybe(0.5, ...amounts.slice(3, 6));
    item.default[name] = maybe(0.5, ...amounts.slice(5, 8));
  }
  return item;
}
