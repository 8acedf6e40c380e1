import { afterAll, beforeAll, expect, test } from "vitest";
import pack from "../../../schemas/1.34.ts";
import { deepFreeze } from "../../../src/kube/json.ts";
import { clientSideApply } from "../../../src/patch/client-side-apply.ts";
import { serverSideApply } from "../../../src/patch/fields/apply.ts";
import { withEntries } from "../../../src/patch/fields/ownership.ts";
import { resetFieldsOf } from "../../../src/patch/fields/reset-fields.ts";
import { entriesFromScale, entriesOfScale } from "../../../src/patch/fields/scale.ts";
import { keepTimesIfUnchanged } from "../../../src/patch/fields/timestamps.ts";
import { recordUpdate } from "../../../src/patch/fields/update.ts";
import { jsonPatch } from "../../../src/patch/json-patch.ts";
import { mergePatch } from "../../../src/patch/merge-patch.ts";
import { PatchError } from "../../../src/patch/patch-error.ts";
import { strategicMerge } from "../../../src/patch/strategic-merge.ts";
import { gatesOf } from "../../../src/release/gates.ts";
import { createSchemas } from "../../../src/schema/catalog.ts";
import { seededRandom } from "../../differential/random.ts";
import { startApiServer } from "../../support/api-server.ts";
import { samples, widgets } from "./samples.ts";

// Decoding, defaults and validation are not under test: a dry run of what Postern made lets the server do those.

const SEED = Number(process.env.SEED ?? 1);
const OBJECTS = Number(process.env.OBJECTS ?? 5);
const WRITES = 25;

const schemas = createSchemas(pack, [widgets]);
const random = seededRandom(SEED);
const sample = samples(random);
let server;

beforeAll(async () => {
  server = await startApiServer();
  await server.apply(widgets);
});
afterAll(() => server?.stop());

const collectionOf = ({ apiVersion, kind }) => `/apis/${apiVersion}/namespaces/default/${kind.toLowerCase()}s`;
const pathOf = (object) => `${collectionOf(object)}/${object.metadata.name}`;
const read = async (path) => deepFreeze((await server.request("GET", path)).body);
const now = () => `${new Date().toISOString().slice(0, 19)}Z`;

function scopeOf({ apiVersion, kind }, subresource?) {
  const schema = schemas.find(apiVersion, kind);
  const convert = (object, version) => ({
    schema: schemas.find(version, kind).root,
    object: { ...object, apiVersion: version },
  });
  return {
    apiVersion,
    schema: schema.root,
    subresource,
    resetFields: resetFieldsOf(schema, subresource, gatesOf(34, {})),
    convert,
  };
}

function content({ metadata: { managedFields, resourceVersion, ...metadata }, ...rest }) {
  return { ...rest, metadata };
}

function attempt(make) {
  try {
    return { object: make() };
  } catch (error) {
    if (error instanceof PatchError) return { status: error.status };
    throw error;
  }
}

const conflictsIn = ({ details }) => details.causes.map(({ field, message }) => `${field}: ${message}`).sort();

/** The time that the server gave a write which began at `start`. */
function timeOf(object, start) {
  const times = (object.metadata?.managedFields ?? []).map(({ time }) => time ?? "");
  return [start, ...times].sort().at(-1);
}

function randomWrite(live, target) {
  const part = sample.partOf(target);
  const scope = scopeOf(target, random.chance(0.15) ? "status" : undefined);
  const type = random.pick([
    "apply",
    "apply",
    "apply",
    "merge",
    "json",
    target.kind === "Widget" ? "apply" : "strategic-merge",
  ]);
  if (type === "apply") {
    const body = random.chance(0.5) ? part : target;
    const [manager, force] = [random.pick(["one", "two", "kubectl"]), random.chance(0.6)];
    const make = (time) => serverSideApply(scope, live, body, { manager, time, force });
    return { scope, type: "apply-patch+yaml", body, manager, query: `&force=${force}`, make };
  }
  const manager = `updater-${random.pick([..."abcdefghijklmn"])}`;
  const patched = (body, patch) => ({
    scope,
    type: `${type}-patch+json`,
    body,
    manager,
    query: "",
    make: () => patch(live, body),
  });
  if (type === "json") return patched(sample.operations(live), jsonPatch);
  if (type === "merge") return patched(random.chance(0.05) ? { metadata: { managedFields: [{}] } } : part, mergePatch);
  return patched(sample.withDirectives(part), (object, patch) => strategicMerge(scope.schema, object, patch));
}

async function comparePatch(target) {
  const live = await read(pathOf(target));
  const { scope, type, body, manager, query, make } = randomWrite(live, target);
  const path = pathOf(target) + (scope.subresource ? "/status" : "");
  const start = now();
  const ours = attempt(() => make(start));
  const dryRun = (to) => ours.object && server.request("PUT", `${pathOf(target)}${to}?dryRun=All`, ours.object);
  const [main, status] = await Promise.all([dryRun(""), dryRun("/status")]);
  const asStored = scope.subresource ? status : main;
  // Fields are recorded before an endpoint drops what it cannot write.
  const decoded = main?.status === 200 && status.status === 200 && { ...main.body, status: status.body.status };
  const theirs = await server
    .request("PATCH", `${path}?fieldManager=${manager}${query}`, body, { "content-type": `application/${type}` })
    .catch(() => undefined);
  // The server panics, and hangs up, on a JSON Patch whose path leads through a null, or whose test has no value.
  if (!theirs) return expect(ours.status?.code, JSON.stringify(body)).toBe(422);
  const context = JSON.stringify({ path, type, manager, query, body, live, answer: theirs.body.message });

  if (ours.status) {
    expect.soft(ours.status.code, context).toBe(theirs.status);
    if (theirs.status === 409 && ours.status.code === 409)
      expect.soft(conflictsIn(ours.status), context).toEqual(conflictsIn(theirs.body));
  } else if (theirs.body.message?.includes('Invalid value: "null"')) {
    // A PUT drops the nulls of a custom resource, and an apply does not.
    const { field } = theirs.body.details.causes.find(({ message }) => message.includes('"null"'));
    expect
      .soft(
        field.match(/[^.[\]]+/g).reduce((value, step) => value?.[step], ours.object),
        context,
      )
      .toBeNull();
  } else if (asStored.status !== 200 || theirs.status !== 200) {
    expect.soft([asStored.status === 200, theirs.status === 409], context).toEqual([theirs.status === 200, false]);
  } else {
    expect.soft(content(asStored.body), context).toEqual(content(theirs.body));
    const time = timeOf(theirs.body, start);
    const sent = decoded && withEntries(decoded, ours.object.metadata?.managedFields);
    if (!sent && !type.startsWith("apply")) return theirs.status;
    const entries = type.startsWith("apply")
      ? make(time).metadata.managedFields
      : recordUpdate(scope, live, sent, { manager, time });
    // Whether defaults undo a write shows only in the answer, which is then the stored object.
    const isUndone = theirs.body.metadata.resourceVersion === live.metadata.resourceVersion;
    const stored = isUndone ? keepTimesIfUnchanged(live, withEntries(live, entries)) : entries;
    expect.soft(stored, context).toEqual(theirs.body.metadata.managedFields);
  }
  return theirs.status;
}

async function compareScale(target) {
  const [live, scale] = [await read(pathOf(target)), await read(`${pathOf(target)}/scale`)];
  if (scale.kind !== "Scale") return;
  const [manager, replicas] = [random.pick(["one", "scaler"]), random.pick([1, 2, 3])];
  const start = now();
  const theirs = await server.request("PATCH", `${pathOf(target)}/scale?fieldManager=${manager}`, {
    spec: { replicas },
  });
  if (theirs.status !== 200) return;
  const { metadata } = await read(pathOf(target));
  const scope = {
    apiVersion: "autoscaling/v1",
    schema: schemas.find("autoscaling/v1", "Scale").root,
    subresource: "scale",
  };
  const before = withEntries(scale, entriesOfScale(live.metadata.managedFields, "spec.replicas"));
  const after = recordUpdate(scope, before, { ...before, spec: { replicas } }, { manager, time: start });
  const entries = entriesFromScale(live.metadata.managedFields, after, target.apiVersion, "spec.replicas");
  expect.soft(entries, JSON.stringify({ manager, replicas, live })).toEqual(metadata.managedFields);
}

test.each(["deployment", "widget"])("random patches of a %s give the server's object and managers", async (kind) => {
  const codes = new Set();
  for (let index = 0; index < OBJECTS; index++) {
    const first = sample[kind](`patched-${index}`);
    const isByClient = random.chance(0.3);
    const sent = isByClient ? clientSideApply(undefined, undefined, first) : first;
    const { status, body } = await server.request("POST", `${collectionOf(first)}?fieldManager=maker`, sent);
    if (status !== 201) continue;
    const entries = recordUpdate(scopeOf(first), undefined, withEntries(body, undefined), {
      manager: "maker",
      time: timeOf(body, ""),
    });
    expect.soft(entries, JSON.stringify(sent)).toEqual(body.metadata.managedFields);
    for (let write = 0; write < WRITES; write++) {
      const target = sample[kind](first.metadata.name);
      if (random.chance(0.08)) await compareScale(target);
      else codes.add(await comparePatch(target));
    }
  }
  expect([...codes]).toEqual(expect.arrayContaining([200, 409, 422]));
});

test.each(["deployment", "widget"])("kubectl apply makes of a random %s what Postern does", async (kind) => {
  const names = Array.from({ length: OBJECTS * 2 }, (_, index) => `applied-${index}`);
  let changed = 0;
  for (let round = 0; round < 4; round++) {
    const items = names.map((name) => sample[kind](name, "example.com/v1"));
    const expected = [];
    for (const manifest of items) {
      // Another writer, whose fields must stay.
      await server.request(
        "PATCH",
        pathOf(manifest),
        sample.partOf(sample[kind](manifest.metadata.name, "example.com/v1")),
        { "content-type": `application/${kind === "widget" ? "" : "strategic-"}merge-patch+json` },
      );
      const found = await read(pathOf(manifest));
      const live = found.kind === "Status" ? undefined : found;
      const { object } = attempt(() =>
        clientSideApply(schemas.find(manifest.apiVersion, manifest.kind), live, manifest),
      );
      const [method, path] = live ? ["PUT", pathOf(manifest)] : ["POST", collectionOf(manifest)];
      const answer = object && (await server.request(method, `${path}?dryRun=All`, object));
      expected.push({ manifest, live, object: answer?.status < 300 ? answer.body : live });
    }
    // kubectl goes on past an object that is refused, which then stays as it was.
    const list = JSON.stringify({ apiVersion: "v1", kind: "List", items });
    await server.kubectl(["apply", "--validate=false", "-f", "-"], list).catch(() => {});
    for (const { manifest, live, object } of expected) {
      const found = await read(pathOf(manifest));
      const comparable = (one) =>
        one?.metadata.uid && content({ ...one, metadata: { ...one.metadata, uid: "", creationTimestamp: "" } });
      expect.soft(comparable(object), JSON.stringify({ manifest, live })).toEqual(comparable(found));
      if (live && found.metadata.resourceVersion !== live.metadata.resourceVersion) changed++;
    }
  }
  expect(changed).toBeGreaterThan(names.length);
});
