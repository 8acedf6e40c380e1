import { createAdmission } from "../../../src/admission.ts";
import { copy } from "../../../src/kube/json.ts";
import { parseJson, stringifyJson } from "../../../src/kube/json-text.ts";
import { compare, type Difference } from "../../differential/compare.ts";
import { seededRandom } from "../../differential/random.ts";
import type { ApiServer } from "../../support/api-server.ts";
import { until } from "../../support/processes.ts";
import { createGenerator } from "./generate.ts";

export interface Outcome {
  step: "definition" | "create" | "update" | "status";
  allowed: boolean;
  difference: Difference | undefined;
  /** What was sent, to find the case again. */
  about: string;
}

const CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const OPEN = { type: "object", "x-kubernetes-preserve-unknown-fields": true };

export function definitionOf(group: string, openAPIV3Schema, subresources?) {
  const versions = [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema }, subresources }];
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `widgets.${group}` },
    spec: { group, scope: "Namespaced", names: { kind: "Widget", plural: "widgets" }, versions },
  };
}

/** Sends one write to a server and to Postern, and compares the answers. */
export async function askBoth(call: ApiServer["request"], admission, path: string, input) {
  const request: any = parseJson(stringifyJson({ fieldValidation: "Strict", dryRun: true, ...input }));
  const { object, oldObject, subResource, fieldValidation } = request;
  const item = oldObject ? `/${oldObject.metadata.name}${subResource ? `/${subResource}` : ""}` : "";
  const query = `?dryRun=All&fieldValidation=${fieldValidation}`;
  const { status, body, headers } = await call(oldObject ? "PUT" : "POST", path + item + query, object);
  const allowed = status < 300;
  const result = await admission.admit({ ...request, operation: oldObject ? "UPDATE" : "CREATE" });
  const difference = compare(object, allowed ? { allowed, object: body } : { allowed, status: body }, result);
  const want = unknownFieldsIn(allowed ? (headers.warning ?? "").replace(/\\(.)/g, "$1") : body.message);
  const got = unknownFieldsIn(result.allowed ? result.warnings.join() : result.status.message);
  if (difference || want === got) return { allowed, difference };
  return {
    allowed,
    difference: { type: "causes", signature: "unknown fields", detail: `server ${want}, Postern ${got}` },
  };
}

const unknownFieldsIn = (text: string) => [...new Set(text.match(/unknown field "[^"]*"/g))].sort().join();

/** Draws `count` schemas, and asks about each as a CRD and about values created and updated under it. */
export async function probe(call: ApiServer["request"], kubernetesVersion: string, seed: number, count: number) {
  const random = seededRandom(seed);
  const generate = createGenerator(random);
  const group = `seed-${seed}.example.com`;
  const widgets = `/apis/${group}/v1/namespaces/default/widgets`;
  const widget = (name, content) => ({ apiVersion: `${group}/v1`, kind: "Widget", metadata: { name }, ...content });
  const rootOf = (properties) => ({ type: "object", properties });
  const admission = await createAdmission({ kubernetesVersion });
  const outcomes: Outcome[] = [];

  async function ask(step: Outcome["step"], about, path, request) {
    const answer = await askBoth(call, admission, path, request);
    outcomes.push({ step, ...answer, about: stringifyJson(about) });
    return answer.allowed;
  }

  const fields = {};
  for (let index = 0; index < count; index++) {
    const schema = generate.schema();
    const object = definitionOf(group, rootOf({ spec: schema }));
    if (await ask("definition", schema, CRDS, { object })) fields[`f${index}`] = schema;
    const spoilt = rootOf({ spec: copy(schema) });
    do generate.spoil(spoilt);
    while (random.chance(0.2));
    const subresources = random.chance(0.3) ? { status: {} } : undefined;
    await ask("definition", { spoilt, subresources }, CRDS, { object: definitionOf(group, spoilt, subresources) });
  }

  // Old objects are stored while anything goes, so that many break the schema that comes after.
  await call("POST", CRDS, definitionOf(group, OPEN));
  const isServed = async () => (await call("POST", `${widgets}?dryRun=All`, widget("a", { z: 1 }))).status === 201;
  await until("the CRD", isServed);
  for (const [name, schema] of Object.entries(fields)) {
    const [spec, status] = [{ [name]: generate.value(schema) }, { [name]: generate.value(schema) }];
    await call("POST", widgets, widget(name, { spec, status }));
  }
  const crd = definitionOf(group, rootOf({ spec: rootOf(fields), status: rootOf(fields) }), { status: {} });
  const { resourceVersion } = (await call("GET", `${CRDS}/${crd.metadata.name}`)).body.metadata;
  await call("PUT", `${CRDS}/${crd.metadata.name}`, { ...crd, metadata: { ...crd.metadata, resourceVersion } });
  await until("the new schema", async () => (await call("GET", `/apis/${group}/v1`)).body.resources.length === 2);
  await admission.update([parseJson(stringifyJson(crd)) as object]);

  for (const [name, schema] of Object.entries(fields)) {
    const { status, body: oldObject } = await call("GET", `${widgets}/${name}`);
    for (const fieldValidation of ["Strict", "Warn", "Warn", "Ignore"]) {
      const value = generate.value(schema);
      const object = widget("new", { spec: { [name]: value } });
      await ask("create", { schema, value, fieldValidation }, widgets, { object, fieldValidation });
      // An embedded resource that was stored before the schema made it one may be unreadable.
      if (status !== 200) continue;
      const part = random.pick(["spec", "spec", "status"]);
      const old = oldObject[part]?.[name];
      const next = random.chance(0.1) ? old : generate.changed(schema, old);
      const subResource = part === "status" ? part : undefined;
      const request = { object: { ...oldObject, [part]: { [name]: next } }, oldObject, subResource, fieldValidation };
      await ask(subResource ?? "update", { schema, old, next, fieldValidation }, widgets, request);
    }
  }
  await call("DELETE", `${CRDS}/${crd.metadata.name}`);
  return outcomes;
}
