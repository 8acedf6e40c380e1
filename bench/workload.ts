import { readFileSync } from "node:fs";
import type { Admission, KubeObject } from "postern";
import { globSync } from "tinyglobby";
import { parseAllDocuments } from "yaml";

export const OWN_POLICIES = "bench/policies";

/** A Pod as a careful team writes it. It meets every policy in bench/policies. */
export function pod(containers = 2): KubeObject {
  const labels = {
    "app.kubernetes.io/name": "shop",
    "app.kubernetes.io/instance": "eu",
    "app.kubernetes.io/version": "1.4.2",
  };
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: {
      name: "shop",
      namespace: "default",
      labels,
      annotations: { "example.com/owner": "retail@example.com" },
    },
    spec: {
      serviceAccountName: "shop",
      automountServiceAccountToken: false,
      securityContext: { runAsNonRoot: true, runAsUser: 1000, seccompProfile: { type: "RuntimeDefault" } },
      containers: Array.from({ length: containers }, (_, index) => container(index)),
      volumes: [
        { name: "scratch", emptyDir: { sizeLimit: "1Gi" } },
        { name: "settings", configMap: { name: "shop" } },
      ],
    },
  } as KubeObject;
}

function container(index: number): object {
  return {
    name: `part-${index}`,
    image: `images.example/shop/part-${index}:1.4.2`,
    args: ["--settings=/etc/shop"],
    ports: [{ name: `http-${index}`, containerPort: 8000 + index }],
    env: [
      { name: "LOG_LEVEL", value: "info" },
      { name: "DATABASE_PASSWORD", valueFrom: { secretKeyRef: { name: "shop", key: "database" } } },
    ],
    resources: { requests: { cpu: "100m", memory: "128Mi" }, limits: { cpu: "1", memory: "512Mi" } },
    readinessProbe: { httpGet: { path: "/ready", port: 8000 + index } },
    livenessProbe: { httpGet: { path: "/alive", port: 8000 + index } },
    securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: ["ALL"] } },
    volumeMounts: [
      { name: "scratch", mountPath: "/tmp" },
      { name: "settings", mountPath: "/etc/shop" },
    ],
  };
}

/** The objects in a folder's YAML files, and a binding for each validating policy that has none. */
export function policiesIn(folder: string): KubeObject[] {
  const objects = globSync("**/*.{yaml,yml}", { cwd: folder, absolute: true })
    .sort()
    .flatMap((file) => parseAllDocuments(readFileSync(file, "utf8")).map((document) => document.toJS()))
    .filter((object) => object?.kind);
  const bound = new Set(objects.map(({ spec }) => spec?.policyName));
  const unbound = objects.filter(
    ({ kind, metadata }) => kind === "ValidatingAdmissionPolicy" && !bound.has(metadata.name),
  );
  return [...objects, ...unbound.map(({ metadata }) => bindingOf(metadata.name))];
}

/** `count` different bound policies on one resource. */
export function policiesOn(resource: string, count: number): KubeObject[] {
  return Array.from({ length: count }, (_, index) => `${resource}-${index}`).flatMap((name) => [
    {
      apiVersion: "admissionregistration.k8s.io/v1",
      kind: "ValidatingAdmissionPolicy",
      metadata: { name },
      spec: {
        matchConstraints: {
          resourceRules: [{ apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: [resource] }],
        },
        validations: [{ expression: `object.spec.containers.all(c, !c.image.contains('${name}'))` }],
      },
    },
    bindingOf(name),
  ]);
}

function bindingOf(name: string): KubeObject {
  return {
    apiVersion: "admissionregistration.k8s.io/v1",
    kind: "ValidatingAdmissionPolicyBinding",
    metadata: { name },
    spec: { policyName: name, validationActions: ["Deny"] },
  };
}

/** CRDs of 60 described fields and 10 rules each: about 9 kB of JSON. */
export function definitions(count: number): KubeObject[] {
  const many = (length: number, make: (index: number) => object) =>
    Object.fromEntries(Array.from({ length }, (_, index) => [`field${index}`, make(index)]));
  return Array.from({ length: count }, (_, id) => {
    const section = (outer: number) => ({
      type: "object",
      "x-kubernetes-validations": [{ rule: `self.field0 != 'reserved-${id}-${outer}'` }],
      properties: many(5, (inner) => ({
        type: "string",
        maxLength: 64 + id,
        description: `Setting ${inner} of section ${outer} of kind ${id}, as its controller reads it at each pass.`,
      })),
    });
    const schema = { type: "object", properties: { spec: { type: "object", properties: many(10, section) } } };
    return {
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: `widget${id}s.example.com` },
      spec: {
        group: "example.com",
        scope: "Namespaced",
        names: { kind: `Widget${id}`, plural: `widget${id}s` },
        versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: schema } }],
      },
    };
  });
}

/** A task that admits `object`. It throws on a denial, which would have measured a shorter path. */
export function admitting(admission: Admission, object: KubeObject): () => Promise<void> {
  return async () => {
    const result = await admission.admit({ object, dryRun: true });
    if (!result.allowed) throw new Error(`the benchmark's Pod was denied: ${result.status.message}`);
  };
}

export function post(url: string, body: object, headers: Record<string, string> = {}): Request {
  return new Request(`http://postern.test${url}`, { method: "POST", body: JSON.stringify(body), headers });
}

/** The least that an API server sends for `object`. */
export function reviewOf(object: KubeObject, uid = "0"): object {
  const kind = { group: "", version: "v1", kind: object.kind };
  const resource = { group: "", version: "v1", resource: `${object.kind.toLowerCase()}s` };
  const { name, namespace } = object.metadata;
  return {
    apiVersion: "admission.k8s.io/v1",
    kind: "AdmissionReview",
    request: { uid, operation: "CREATE", kind, resource, name, namespace, object },
  };
}
