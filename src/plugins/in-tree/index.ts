import type { Plugin } from "../../pipeline/plugin.ts";
import { IN_TREE_TRAITS } from "../../pipeline/traits.ts";
import type { Gate, Gates } from "../../release/gates.ts";
import { certificateSubjectRestriction } from "./certificate-subject.ts";
import { defaultIngressClass, defaultStorageClass } from "./default-classes.ts";
import { defaultTolerationSeconds } from "./default-toleration-seconds.ts";
import { deviceAdminAccess } from "./device-admin-access.ts";
import { limitRanger } from "./limit-ranger/index.ts";
import { namespaceLifecycle } from "./namespace-lifecycle.ts";
import { namespacePodSecurity } from "./pod-security.ts";
import { priority } from "./priority.ts";
import { nodeDeclaredFeatureValidator, podResizeValidator } from "./resize.ts";
import { runtimeClass } from "./runtime-class.ts";
import { serviceAccount } from "./service-account/index.ts";
import { persistentVolumeClaimResize, storageObjectInUseProtection } from "./storage.ts";
import { taintNodesByCondition } from "./taint-nodes-by-condition.ts";
import { podTopologyLabels } from "./topology-labels.ts";

export interface InTreeOptions {
  /** Like the API server's `--enable-admission-plugins`. */
  readonly enable?: readonly string[];
  /** Like the API server's `--disable-admission-plugins`. */
  readonly disable?: readonly string[];
}

// In the API server's order, which is the same for mutation and for validation.
const FACTORIES = [
  deviceAdminAccess,
  namespaceLifecycle,
  limitRanger,
  serviceAccount,
  taintNodesByCondition,
  namespacePodSecurity,
  priority,
  defaultTolerationSeconds,
  defaultStorageClass,
  storageObjectInUseProtection,
  persistentVolumeClaimResize,
  runtimeClass,
  certificateSubjectRestriction,
  defaultIngressClass,
  podTopologyLabels,
  nodeDeclaredFeatureValidator,
  podResizeValidator,
];

/** ServiceAccount makes results random, and needs accounts that a controller creates. */
const OFF_BY_DEFAULT = ["ServiceAccount"];

// The API server runs all of its own mutators again once another has changed the object.
const AS_IN_TREE = { traits: IN_TREE_TRAITS, reinvocationPolicy: "AfterAnyChange" } as const;

/** These do nothing without their gate. */
const GATED: Readonly<Record<string, Gate>> = {
  DRAAdminAccess: "DRAAdminAccess",
  NodeDeclaredFeatureValidator: "NodeDeclaredFeatures",
  PodResizeValidator: "checksResizeFitsNode",
  PodTopologyLabels: "PodTopologyLabelsAdmission",
};

// They hold no state, so every admission can use the same ones.
let shared: readonly Plugin[] | undefined;

/** The admission plugins that are built into the API server. */
export function inTreePlugins({ enable = [], disable = [] }: InTreeOptions, gates: Gates): Plugin[] {
  const plugins = (shared ??= FACTORIES.map((create) => ({ ...create(), ...AS_IN_TREE })));
  const names = plugins.map(({ name }) => name);
  for (const [option, listed] of Object.entries({ enable, disable })) {
    const unknown = listed.find((name) => !names.includes(name));
    if (unknown !== undefined) {
      throw new Error(`inTree.${option}: "${unknown}" is not an in-tree plugin: expected one of ${names.join(", ")}`);
    }
  }
  const contested = enable.find((name) => disable.includes(name));
  if (contested) throw new Error(`inTree: "${contested}" is in both enable and disable: keep one`);
  return plugins.filter(({ name }) => {
    const gate = GATED[name];
    if (gate && !gates[gate]) return false;
    return OFF_BY_DEFAULT.includes(name) ? enable.includes(name) : !disable.includes(name);
  });
}
