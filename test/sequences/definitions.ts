// The life of a CRD: it is installed, gains a default and a new stored version, and is deleted under its objects.
import { copy } from "../../src/kube/json.ts";
import { readDocuments } from "../differential/documents.ts";
import type { Seed } from "../differential/seeds.ts";
import { until } from "../support/processes.ts";
import type { Request } from "./client.ts";
import type { Sequence } from "./sequence.ts";
import type { Side } from "./side.ts";

const DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

/** The Pools of the other sequences, under a group of their own and in two versions. */
export function newDefinition(group: string, pools: Seed[]) {
  const crd = readDocuments("cluster").find(({ spec }) => spec?.names?.kind === "Pool");
  crd.metadata.name = `pools.${group}`;
  crd.spec.group = group;
  crd.spec.versions.push({ ...copy(crd.spec.versions[0]), name: "v2", storage: false });
  delete crd.spec.versions[1].schema.openAPIV3Schema.properties.spec.properties.ratio;
  crd.spec.versions[0].additionalPrinterColumns = [
    { name: "Replicas", type: "integer", jsonPath: ".spec.replicas" },
    { name: "Port", type: "string", jsonPath: '.spec.ports[?(@.name=="dns")].port', priority: 1 },
    { name: "Tags", type: "string", jsonPath: ".spec.tags" },
  ];
  const inVersion = (version: string) => (seed: Seed) => ({
    ...seed,
    object: { ...seed.object, apiVersion: `${group}/${version}` },
    path: `/apis/${group}/${version}/namespaces/${seed.namespace}/pools`,
  });
  return { crd, seeds: [...pools.map(inVersion("v1")), ...pools.map(inVersion("v2"))] };
}

export async function install(sides: Side[], crd, [{ path }]: Seed[]): Promise<void> {
  for (const { call } of sides) {
    await call("POST", DEFINITIONS, crd);
    await until("the CRD", async () => (await call("GET", path)).status === 200);
  }
}

/** Runs `calls` before and after a change to the CRD, and then deletes it. */
export async function live(
  sides: Side[],
  sequence: Sequence,
  crd,
  [{ path, object }]: Seed[],
  calls: () => Promise<void>,
) {
  const own = `${DEFINITIONS}/${crd.metadata.name}`;
  const patch = (body): Request => ({
    method: "PATCH",
    path: own,
    body,
    headers: { "content-type": "application/json-patch+json" },
  });
  const onBoth = (what: string, holds: (call: Side["call"]) => Promise<unknown>) =>
    sequence.outcome().disagreement ?? Promise.all(sides.map(({ call }) => until(what, () => holds(call))));

  await sequence.step({ method: "GET", path: own });
  await calls();
  await sequence.compareHistory();
  const colour = { type: "string", default: "red" };
  await sequence.step(
    patch([
      ...[0, 1].map((at) => ({
        op: "add",
        path: `/spec/versions/${at}/schema/openAPIV3Schema/properties/spec/properties/colour`,
        value: colour,
      })),
      ...[0, 1].map((at) => ({ op: "replace", path: `/spec/versions/${at}/storage`, value: at === 1 })),
    ]),
  );
  await onBoth("the new default", async (call) => (await call("GET", path)).body.items[0].spec.colour);
  await calls();

  await sequence.step({
    method: "POST",
    path,
    body: { ...object, metadata: { name: "held", finalizers: ["example.com/keep"] } },
  });
  await sequence.step({ method: "DELETE", path: own });
  await onBoth("the deletion", async (call) =>
    (await call("GET", path)).body.items.every(({ metadata }) => metadata.deletionTimestamp),
  );
  await sequence.step({ method: "POST", path, body: { ...object, metadata: { name: "late" } } });
  await sequence.clear();
  await sequence.step({ method: "PATCH", path: `${path}/held`, body: { metadata: { finalizers: null } } });
  await onBoth("the end of the CRD", async (call) => (await call("GET", own)).status === 404);
}
