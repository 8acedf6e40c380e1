import * as v from "valibot";
import type { Authorizer, ClusterReader } from "../../cluster/reader.ts";
import { isObject } from "../../kube/json.ts";
import type { ResourceError } from "../../kube/resource-error.ts";
import { checkShape } from "../../options/check.ts";
import { hostGlob, kindName, labelSelector } from "../../options/kube-shapes.ts";
import * as is from "../../options/shapes.ts";
import { fields, listOf, text } from "../../options/shapes.ts";
import type { ServerSettings } from "../../release/release.ts";
import type { SchemaPack } from "../../schema/pack.ts";
import type { Observer } from "../events.ts";
import type { StandIns } from "../plugin.ts";
import { type Rollout, rolloutKeys } from "../rollout/shapes.ts";
import type { UserPlugin } from "../user-plugin.ts";

export interface AdmissionOptions extends Rollout, ServerSettings {
  /** Such as `1.34`. The newest that is shipped, unless this or `schemas` is given. */
  readonly kubernetesVersion?: string;
  /** A pack from `postern/schemas/1.34`, or one that `postern schemas` compiled. */
  readonly schemas?: SchemaPack;
  /** Plain objects: CRDs, policies, bindings, params, Namespaces and whatever else plugins look up. */
  readonly resources?: readonly object[];
  readonly plugins?: readonly UserPlugin[];
  /** Where lookups go when `resources` has no answer. It is closed with the admission. */
  readonly cluster?: ClusterReader;
  /** Answers a policy's `authorizer` checks, instead of the cluster. */
  readonly authorize?: Authorizer;
  /** The hosts that Kyverno's `http` and `image.GetMetadata` may call, such as `ghcr.io` or `*.example.com:8443`. */
  readonly allowedHosts?: readonly string[];
  readonly standIns?: StandIns;
  /** The API server's own admission plugins, by its names for them. */
  readonly inTree?: { readonly enable?: readonly string[]; readonly disable?: readonly string[] };
  readonly observe?: Observer;
  /** Told of a resource that cannot be loaded. If it gives true, the load goes on without that resource. */
  readonly skipUnusable?: (error: ResourceError) => boolean;
  readonly now?: () => Date;
  /** From 0 up to, but without, 1. */
  readonly random?: () => number;
}

/** A value that is checked where it is used, with better words than a shape could give. */
const checkedLater = (): v.GenericSchema => v.optional(v.unknown());
const optionalFunction = (): v.GenericSchema => v.optional(v.function(is.expected("a function")));

export function admissionKeys(): Record<keyof AdmissionOptions, v.GenericSchema> {
  return {
    kubernetesVersion: checkedLater(),
    schemas: checkedLater(),
    featureGates: checkedLater(),
    runtimeConfig: v.optional(is.mapOf(is.flag())),
    resources: checkedLater(),
    plugins: v.optional(listOf(v.unknown())),
    cluster: checkedLater(),
    authorize: optionalFunction(),
    allowedHosts: v.optional(listOf(hostGlob())),
    standIns: checkedLater(),
    inTree: v.optional(fields({ enable: v.optional(listOf(text())), disable: v.optional(listOf(text())) })),
    ...rolloutKeys(),
    observe: optionalFunction(),
    skipUnusable: optionalFunction(),
    now: optionalFunction(),
    random: optionalFunction(),
  };
}

/** A slip here would leave a rule that never runs, or runs where it should not. */
export function checkPlugin(plugin: unknown): void {
  if (!isObject(plugin) || typeof plugin.name !== "string" || !plugin.name) {
    const hint = typeof plugin === "function" ? `: call it, as in ${plugin.name}()` : "";
    throw new Error(`a plugin must be an object with a name${hint}`);
  }
  checkShape(pluginShape(), plugin, `plugin "${plugin.name}"`);
}

function ruleShape(): v.GenericSchema {
  return fields({
    apiGroups: listOf(
      is.matching(/^[a-z\d*.-]*$/, 'a group without its version, such as apps, or "" for the core group'),
    ),
    apiVersions: listOf(is.matching(/^[a-z\d*-]+$/, "a version, such as v1")),
    resources: listOf(is.matching(/^[a-z\d*-]+(\/[\w*-]*)?$/, "a resource in lower case, such as pods or pods/exec")),
    operations: listOf(is.oneOf(["CREATE", "UPDATE", "DELETE", "CONNECT", "*"])),
    scope: v.optional(is.oneOf(["Cluster", "Namespaced", "*"])),
  });
}

function pluginShape(): v.GenericSchema {
  const match = fields({
    kinds: v.optional(listOf(kindName())),
    operations: v.optional(listOf(is.oneOf(["CREATE", "UPDATE", "DELETE", "CONNECT"]))),
    subResources: v.optional(listOf(v.string())),
    rules: v.optional(listOf(ruleShape())),
    matchPolicy: v.optional(is.oneOf(["Exact", "Equivalent"])),
    namespaceSelector: v.optional(labelSelector()),
    objectSelector: v.optional(labelSelector()),
  });
  const scope = fields({
    kind: kindName(),
    namespace: v.optional(text()),
    name: v.optional(text()),
    selector: v.optional(labelSelector()),
  });
  const reach = fields({
    rules: v.optional(listOf(ruleShape())),
    namespaceSelectors: v.optional(listOf(labelSelector())),
    objectSelector: v.optional(labelSelector()),
    failurePolicy: v.optional(is.oneOf(["Fail", "Ignore"])),
  });
  // Other keys are the plugin's own business: it may be an instance of a class.
  const plugin = v.object({
    match: v.optional(match),
    reach: v.optional(listOf(reach)),
    reads: v.optional(listOf(v.union([kindName(), scope], is.expected("apiVersion/Kind, such as v1/Pod")))),
    failurePolicy: v.optional(is.oneOf(["Fail", "Ignore"])),
    reinvocationPolicy: v.optional(is.oneOf(["Never", "IfNeeded", "AfterAnyChange"])),
    setup: optionalFunction(),
    mutate: optionalFunction(),
    validate: optionalFunction(),
  });
  return is.where(
    plugin,
    (hooks) => Boolean(hooks.mutate ?? hooks.validate ?? hooks.setup),
    "it needs a mutate or a validate function",
  );
}
