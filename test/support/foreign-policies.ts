import { createAdmission } from "../../src/index.ts";

export function rule(resources, more = {}) {
  return { apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE", "UPDATE"], resources, ...more };
}

/** One of Kyverno's policies, on Pods unless `match` says otherwise. */
export function kyverno(kind, { match = {}, ...spec }, metadata = {}): any {
  const matchConstraints = { resourceRules: [rule(["pods"])], ...match };
  const apiVersion = "policies.kyverno.io/v1";
  return { apiVersion, kind, metadata: { name: "house-rule", ...metadata }, spec: { matchConstraints, ...spec } };
}

/** A ValidatingPolicy with one validation. */
export function requiring(expression, spec = {}, metadata = {}) {
  const kind = "namespace" in metadata ? "NamespacedValidatingPolicy" : "ValidatingPolicy";
  return kyverno(kind, { validations: [{ expression, message: "not here" }], ...spec }, metadata);
}

export function exception(spec, metadata = {}): any {
  return {
    apiVersion: "policies.kyverno.io/v1",
    kind: "PolicyException",
    metadata: { name: "excuse", namespace: "ops", ...metadata },
    spec: { policyRefs: [{ kind: "ValidatingPolicy", name: "house-rule" }], ...spec },
  };
}

export function template(source, { schema = undefined, target = {}, kind = "HouseRule" }: any = {}): any {
  return {
    apiVersion: "templates.gatekeeper.sh/v1",
    kind: "ConstraintTemplate",
    metadata: { name: kind.toLowerCase() },
    spec: {
      crd: { spec: { names: { kind }, validation: { openAPIV3Schema: schema } } },
      targets: [
        { target: "admission.k8s.gatekeeper.sh", code: [{ engine: "K8sNativeValidation", source }], ...target },
      ],
    },
  };
}

export function constraint(spec = {}, { name = "everywhere", kind = "HouseRule" } = {}): any {
  return { apiVersion: "constraints.gatekeeper.sh/v1beta1", kind, metadata: { name }, spec };
}

export function workload(kind, podSpec = {}, metadata = {}): any {
  const labels = { app: "web" };
  const restartPolicy = kind.endsWith("Job") ? "Never" : "Always";
  const containers = [{ name: "web", image: "images.example/web:1" }];
  const template = { metadata: { labels }, spec: { restartPolicy, containers, ...podSpec } };
  const specs = { Job: { template }, CronJob: { schedule: "@daily", jobTemplate: { spec: { template } } } };
  const spec = specs[kind] ?? { selector: { matchLabels: labels }, template };
  return { apiVersion: specs[kind] ? "batch/v1" : "apps/v1", kind, metadata: { name: "web", ...metadata }, spec };
}

export async function admitUnder(resources, object, { request = {}, ...options }: any = {}): Promise<any> {
  return (await createAdmission({ resources, ...options })).admit({ object, ...request });
}

/** The message of the denial, or else "admitted". */
export async function verdictUnder(resources, object, options = {}) {
  const result = await admitUnder(resources, object, options);
  return result.allowed ? "admitted" : result.status.message;
}
