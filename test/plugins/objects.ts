import { expect } from "vitest";
import { createAdmission } from "../../src/admission.ts";
import { appWith, post } from "../support/app.ts";

/** `kindName` is `apiVersion/Kind`. A namespaced object lands in `default` unless its metadata says otherwise. */
export function objectOf(kindName, name, { metadata = {}, ...fields } = {}) {
  const cut = kindName.lastIndexOf("/");
  return {
    apiVersion: kindName.slice(0, cut),
    kind: kindName.slice(cut + 1),
    metadata: { name, ...metadata },
    ...fields,
  };
}

export const container = (fields = {}) => ({ name: "app", image: "app:1", ...fields });

export const pod = (spec = {}, metadata = {}) =>
  objectOf("v1/Pod", "web", { metadata, spec: { containers: [container()], ...spec } });

export const claim = (spec = {}, metadata = {}) =>
  objectOf("v1/PersistentVolumeClaim", "data", {
    metadata,
    spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } }, ...spec },
  });

export const priorityClass = (name, value, fields = {}) =>
  objectOf("scheduling.k8s.io/v1/PriorityClass", name, { value, ...fields });

export function crd(
  kindName,
  { scope = "Namespaced", schema = { "x-kubernetes-preserve-unknown-fields": true } } = {},
) {
  const [group, version, kind] = kindName.split("/");
  const plural = `${kind.toLowerCase()}s`;
  const versions = [
    { name: version, served: true, storage: true, schema: { openAPIV3Schema: { type: "object", ...schema } } },
  ];
  return objectOf("apiextensions.k8s.io/v1/CustomResourceDefinition", `${plural}.${group}`, {
    spec: { group, scope, names: { kind, plural }, versions },
  });
}

/** An update if `request` has an `oldObject`, else a creation. */
export async function admit(object, options = {}, request = {}) {
  const admission = await createAdmission(options);
  return admission.admit({ operation: request.oldObject ? "UPDATE" : "CREATE", object, ...request });
}

/** The object as it would be stored. Fails the test if it is refused. */
export async function admitted(object, options = {}, request = {}) {
  const result = await admit(object, options, request);
  expect(result.status?.message).toBeUndefined();
  return result.object;
}

/** Calls a webhook route as an API server would, and decodes the patch. */
export async function review(route, object, options, fields = {}) {
  const [version, group = ""] = object.apiVersion.split("/").reverse();
  const request = {
    uid: "1",
    operation: fields.oldObject ? "UPDATE" : "CREATE",
    kind: { group, version, kind: object.kind },
    resource: { group, version, resource: `${object.kind.toLowerCase()}s` },
    name: object.metadata.name,
    namespace: "default",
    object,
    ...fields,
  };
  const body = { apiVersion: "admission.k8s.io/v1", kind: "AdmissionReview", request };
  const { response, patch = "[]" } = await post(await appWith(options), route, body);
  return { ...response, patch: JSON.parse(patch) };
}

export const ALLOWED = { allowed: true };

export const denied = (text, code = 403) => ({
  allowed: false,
  status: { code, message: expect.stringContaining(text) },
});
