// What a Kyverno Test loads, beside the resources that it judges.
import type { AdmissionOptions } from "../../admission.ts";
import { isObject, type Json, type JsonObject } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { Operation, UserInfo } from "../../kube/request.ts";
import { UnsupportedError } from "../../kube/resource-error.ts";
import type { StandIns } from "../../pipeline/plugin.ts";
import { userNamed } from "../judgement.ts";
import type { Workbench } from "./cases.ts";
import { CLUSTER_RESOURCE, CONTEXT, type Test, USER_INFO, VALUES, type Values } from "./kyverno-format.ts";
import { readAs, readFileAs } from "./shape.ts";

export interface Setting {
  readonly options: AdmissionOptions;
  /** For each result that names none. */
  readonly operation: Operation | undefined;
  readonly userInfo: UserInfo;
}

/** A Test that lists no policies is about those of postern.yaml, and its plugins. */
export function settingOf(test: Test, workbench: Workbench): Setting {
  const { project } = workbench;
  const read = (paths: readonly string[]): KubeObject[] => paths.flatMap((path) => workbench.objects(path));
  const values = test.variables ? readFileAs(VALUES, test.variables, workbench) : test.values;
  const context = test.context ? readFileAs(CONTEXT, test.context, workbench).spec : undefined;
  const isOwn = test.policies.length > 0;
  const policies = isOwn ? read(test.policies) : ((project.resources ?? []) as KubeObject[]);

  const resources = [
    ...policies,
    ...(isOwn ? policies.flatMap((policy) => missingBinding(policy, policies)) : []),
    ...read([...test.exceptions, ...test.paramResources]),
    ...read(test.clusterResources).flatMap((each) => unwrapped(each, workbench)),
    ...(context?.resources ?? []),
    ...namespacesIn(values),
  ];
  const { kubernetesVersion, schemas } = project;
  const standIns = { ...standInsOf(test, workbench), images: context?.images as JsonObject[] | undefined };
  return {
    options: { ...(isOwn ? { kubernetesVersion, schemas } : project), resources, standIns },
    operation: values.globalValues["request.operation"] ?? undefined,
    userInfo: test.userinfo ? readFileAs(USER_INFO, test.userinfo, workbench).userInfo : userNamed(),
  };
}

/** Kyverno's runner tries one of Kubernetes' own policies even if nothing binds it. */
function missingBinding({ apiVersion, kind, metadata }: KubeObject, all: readonly KubeObject[]): KubeObject[] {
  const policyName = metadata?.name;
  const binds = (other: KubeObject): boolean =>
    other.kind === `${kind}Binding` && isObject(other.spec) && other.spec.policyName === policyName;
  if (!kind.endsWith("AdmissionPolicy") || !apiVersion.startsWith("admissionregistration.") || all.some(binds))
    return [];
  const actions = kind.startsWith("Validating") ? { validationActions: ["Deny"] } : {};
  return [{ apiVersion, kind: `${kind}Binding`, metadata: { name: policyName }, spec: { policyName, ...actions } }];
}

function unwrapped(object: KubeObject, workbench: Workbench): object[] {
  if (object.kind !== "ClusterResource") return [object];
  const { crds, resources } = readAs(CLUSTER_RESOURCE, object, "clusterResources").spec;
  return [...crds.flatMap((path) => workbench.objects(path)), ...resources];
}

function namespacesIn({ namespaceSelector, namespaces }: Values): object[] {
  const labelled = namespaceSelector.map(({ name, labels }) => ({ metadata: { name, labels } }));
  return [...labelled, ...namespaces].map((namespace) => ({ ...namespace, apiVersion: "v1", kind: "Namespace" }));
}

function standInsOf(test: Test, workbench: Workbench): StandIns {
  const responses = test.apiCallResponses.map(({ url, urlPath, method, response }) => ({
    url: url || urlPath,
    method: method || undefined,
    status: response.statusCode,
    body: response.body as Json,
  }));
  const entries = test.globalContextEntries.map((entry, index) => {
    if (entry.fieldPath || entry.projections) {
      throw new UnsupportedError(
        test,
        `globalContextEntries[${index}]`,
        "Postern has no JMESPath: give the data as the policy reads it",
      );
    }
    return [
      entry.name,
      entry.data ?? [...entry.resources, ...entry.resourceFiles.flatMap((path) => workbench.objects(path))],
    ];
  });
  return { responses, globalContext: Object.fromEntries(entries) };
}
