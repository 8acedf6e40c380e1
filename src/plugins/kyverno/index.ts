import type { Scope } from "../../cluster/reader.ts";
import { getKey, isObject, type JsonObject } from "../../kube/json.ts";
import { stringifyJson } from "../../kube/json-text.ts";
import { apiVersionOf, type KubeObject } from "../../kube/objects.ts";
import { type Notice, noticeAbout, UnsupportedError } from "../../kube/resource-error.ts";
import { didYouMean, suggest } from "../../kube/suggest.ts";
import { remember, revisionOf } from "../../pipeline/load/compile-cache.ts";
import type { Plugin, PluginEnvironment } from "../../pipeline/plugin.ts";
import { checkVersion, inOrderOfNames, kindsAsResources } from "../policy/parts/loading.ts";
import { readSpec } from "../policy/parts/spec.ts";
import type { Exception } from "./exceptions.ts";
import { kindNameFor } from "./libraries/resources.ts";
import { MutatingPolicy } from "./mutating.ts";
import type { Surroundings } from "./needs.ts";
import type { KyvernoPolicy } from "./policy.ts";
import { type CommonSpec, GLOBAL_CONTEXT_ENTRY, MUTATING_POLICY, POLICY_EXCEPTION, VALIDATING_POLICY } from "./spec.ts";
import { ValidatingPolicy } from "./validating.ts";

type Compiled = Pick<KyvernoPolicy<CommonSpec, unknown>, "spec" | "toPlugin">;
type Compile = (resource: KubeObject, exceptions: readonly Exception[], surroundings: Surroundings) => Compiled;

const VERSIONS = ["v1", "v1beta1", "v1alpha1"];

const validating: Compile = (resource, ...rest) =>
  new ValidatingPolicy(resource, readSpec(VALIDATING_POLICY, resource), ...rest);
const mutating: Compile = (resource, ...rest) =>
  new MutatingPolicy(resource, readSpec(MUTATING_POLICY, resource), ...rest);

const COMPILERS: Record<string, Compile> = {
  MutatingPolicy: mutating,
  NamespacedMutatingPolicy: mutating,
  ValidatingPolicy: validating,
  NamespacedValidatingPolicy: validating,
};

const IMAGE_KINDS = ["ImageValidatingPolicy", "NamespacedImageValidatingPolicy"];

/** One plugin for each policy. Throws if any cannot be used. */
export async function kyvernoPlugins(
  resources: readonly KubeObject[],
  environment: PluginEnvironment,
  notices: Notice[],
): Promise<Plugin[]> {
  const exceptions = inOrderOfNames(resources, "PolicyException").map(readException);
  const entryResources = inOrderOfNames(resources, "GlobalContextEntry");
  const entries = new Map(entryResources.map((entry) => [entry.metadata.name as string, scopeOf(entry, environment)]));
  const imagePolicies = verifiersFirst(IMAGE_KINDS.flatMap((kind) => inOrderOfNames(resources, kind)));
  const compileImagePolicy = imagePolicies.length > 0 ? await imageCompiler(imagePolicies) : undefined;
  const policies = [...Object.keys(COMPILERS).flatMap((kind) => inOrderOfNames(resources, kind)), ...imagePolicies];
  notices.push(...exceptions.flatMap((exception) => idleException(exception, policies, environment.now())));

  return policies.map((resource) => {
    const own = exceptions.filter(({ spec }) => spec.policyRefs.some((reference) => refersTo(reference, resource)));
    const { schemas, allowedHosts, standIns, authorize } = environment;
    const related = [...own.map((each) => each.resource), ...entryResources].map(revisionOf);
    const inputs = [schemas, allowedHosts.join(), standIns, Boolean(authorize), ...related];
    const { spec, plugin } = remember(revisionOf(resource), "kyverno", inputs, () => {
      checkVersion(resource, VERSIONS);
      refuseOtherWork(resource);
      const policy = ((COMPILERS[resource.kind] ?? compileImagePolicy) as Compile)(resource, own, {
        environment,
        entries,
      });
      return { spec: policy.spec, plugin: policy.toPlugin() };
    });
    notices.push(...kindsAsResources(resource, spec.matchConstraints));
    return plugin;
  });
}

async function imageCompiler(policies: readonly KubeObject[]): Promise<Compile> {
  const { ImagePolicy, readImagePolicySpec, tryAttestors } = await import("./image-policy/index.ts");
  for (const policy of policies) await remember(revisionOf(policy), "attestors", [policy], () => tryAttestors(policy));
  return (resource, ...rest) => new ImagePolicy(resource, readImagePolicySpec(resource), ...rest);
}

/** A policy that only requires images to have been verified runs after those that verify. */
function verifiersFirst(policies: readonly KubeObject[]): KubeObject[] {
  const verifies = ({ spec }: KubeObject): boolean => /verify\w+Signatures/.test(stringifyJson(spec ?? null));
  return [...policies.filter(verifies), ...policies.filter((policy) => !verifies(policy))];
}

/** What Kyverno does besides judging and changing the object of a request. */
function refuseOtherWork(resource: KubeObject): void {
  const spec: JsonObject = isObject(resource.spec) ? resource.spec : {};
  const { mode, mutateExisting } = isObject(spec.evaluation) ? spec.evaluation : ({} as JsonObject);
  if (mode && mode !== "Kubernetes") {
    const problem = `Postern judges only Kubernetes objects, not the mode ${mode}: keep this policy in Kyverno`;
    throw new UnsupportedError(resource, "spec.evaluation.mode", problem);
  }
  const target = ["targetMatchConstraints", "targetMatchConditions"].find((key) => getKey(spec, key));
  if (target || (isObject(mutateExisting) && mutateExisting.enabled)) {
    const problem =
      "Postern changes no existing object: remove this to mutate only at admission, or keep the policy in Kyverno";
    throw new UnsupportedError(resource, `spec.${target ?? "evaluation.mutateExisting"}`, problem);
  }
}

function readException(resource: KubeObject): Exception {
  checkVersion(resource, VERSIONS);
  const spec = readSpec(POLICY_EXCEPTION, resource);
  if (spec.evaluationMode && spec.evaluationMode !== "Kubernetes") {
    throw new UnsupportedError(
      resource,
      "spec.evaluationMode",
      "Postern judges only Kubernetes objects: keep this in Kyverno",
    );
  }
  return { resource, spec };
}

function refersTo({ kind, name }: { kind: string; name: string }, policy: KubeObject): boolean {
  return policy.kind === kind && policy.metadata.name === name;
}

function idleException({ resource, spec }: Exception, policies: readonly KubeObject[], now: Date): Notice[] {
  if (spec.expiresAt && spec.expiresAt <= now.getTime()) {
    return [noticeAbout(resource, "spec.expiresAt", "this has passed, so the exception does nothing")];
  }
  return spec.policyRefs.flatMap((reference, index) => {
    if (policies.some((policy) => refersTo(reference, policy))) return [];
    const names = policies.filter(({ kind }) => kind === reference.kind).map(({ metadata }) => metadata.name as string);
    const problem = `there is no ${reference.kind} "${reference.name}"${didYouMean(suggest(reference.name, names))}`;
    return noticeAbout(resource, `spec.policyRefs[${index}]`, problem);
  });
}

function scopeOf(entry: KubeObject, { schemas }: PluginEnvironment): Scope {
  const other = ["apiCall", "projections"].find((key) => isObject(entry.spec) && entry.spec[key]);
  if (other) {
    const problem = "Postern takes only a kubernetesResource, whole: use http.Get() or resource.List() in the policy";
    throw new UnsupportedError(entry, `spec.${other}`, problem);
  }
  const { resource, namespace, ...groupVersion } = readSpec(GLOBAL_CONTEXT_ENTRY, entry).kubernetesResource;
  return { kind: kindNameFor(schemas, apiVersionOf(groupVersion), resource), ...(namespace && { namespace }) };
}
