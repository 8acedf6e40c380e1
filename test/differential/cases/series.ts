import type { Answer } from "../compare.ts";
import { type Edit, edited } from "../edits.ts";
import type { Random } from "../random.ts";
import type { Seed, SubResource } from "../seeds.ts";
import { ask, type Call, withoutManagers } from "../server.ts";
import { type Case, requestOf } from "./case.ts";
import type { Vary } from "./vary.ts";

export const SERIES_LENGTH = 20;

interface Series {
  call: Call;
  random: Random;
  vary: Vary;
  seed: Seed;
  /** Makes the stored object's name unique. */
  index: number;
}

/** The policies in cluster/ match this label. */
const POLICED: Edit[] = [{ path: ["metadata", "labels", "policed"], value: "yes" }];

/**
 * Cases from one seed, with the server's answers: creates, or else writes to one stored object. A series depends on no
 * other, so several can run at once and still be the same on each run.
 */
export async function* runSeries(series: Series): AsyncGenerator<[Case, Answer]> {
  const { call, random, seed } = series;
  const isPoliced = seed.isStored && random.chance(0.12);
  const { metadata } = seed.object;
  const labelled = { ...seed.object, metadata: { ...metadata, labels: metadata?.labels ?? {} } };
  const manifest = isPoliced ? edited(labelled, POLICED) : seed.object;
  const wantsOld = seed.isServersOwn || (seed.isStored && random.chance(seed.subResources.length > 0 ? 0.6 : 0.4));
  let stored = wantsOld ? await store(series, manifest) : undefined;

  for (let left = SERIES_LENGTH; left > 0; ) {
    const example = stored ? drawWrite(series, stored) : drawCreate(series, manifest);
    const answer = await ask(call, seed.path, requestOf(example));
    // One of the server's own controllers has written the object.
    if (stored && !answer.allowed && /the object has been modified/.test(answer.status.message)) {
      stored = await reread(series, stored);
      continue;
    }
    yield [example, answer];
    left--;

    // Rules about transitions need an old object that has been through some.
    const isKept = example.subResource && !example.subResource.header && !seed.isServersOwn && random.chance(0.3);
    if (isKept && answer.allowed) {
      await ask(call, seed.path, { ...requestOf(example), dryRun: false });
      stored = await reread(series, stored);
    }
  }
  if (stored && !seed.isServersOwn) await remove(series, stored.old.metadata);
}

function drawCreate({ random, vary, seed }: Series, base): Case {
  return { seed, operation: "CREATE", base, edits: vary(base, seed.shape), isStrict: random.chance(0.9) };
}

function drawWrite(series: Series, { manifest, old }): Case {
  const { random, vary, seed } = series;
  const common = { seed, old, isStrict: random.chance(0.9) };
  if (random.chance(0.06)) {
    // The server reads a deletion's options from the body alone.
    const base = { apiVersion: "v1", kind: "DeleteOptions", dryRun: ["All"] };
    return { ...common, operation: "DELETE", base, edits: random.chance(0.7) ? vary(base, seed.deleteOptions) : [] };
  }
  const subResources = seed.subResources.filter(({ name }) => name !== "binding" || canBeBound(old));
  if (subResources.length > 0 && random.chance(0.55)) {
    const subResource = random.pick(subResources);
    const { name, shape, focus, header } = subResource;
    const base = bodyFor(series, subResource, old);
    const edits = random.chance(0.9) ? vary(base, shape, { keepsName: true, focus }) : [];
    return { ...common, operation: header && name !== "scale" ? "CREATE" : "UPDATE", subResource, base, edits };
  }
  // Clients either edit what they read, or send their manifest again.
  const { resourceVersion } = old.metadata;
  const base = random.chance(0.5) ? old : { ...manifest, metadata: { ...manifest.metadata, resourceVersion } };
  return { ...common, operation: "UPDATE", base, edits: vary(base, seed.shape, { keepsName: true }) };
}

/** Otherwise storage refuses every Binding, and `admit()` is not shown the Pod. */
const canBeBound = ({ metadata, spec }) => !metadata.deletionTimestamp && !spec.nodeName && !spec.schedulingGates;

function bodyFor({ random }: Series, { name, focus, samples, header }: SubResource, old) {
  const { namespace, resourceVersion } = old.metadata;
  const metadata = { name: old.metadata.name, namespace, ...(name === "scale" && { resourceVersion }) };
  const body = header ? { ...header, metadata } : old;
  const takesSample = samples.length > 0 && (header || random.chance(0.7));
  return takesSample ? edited(body, [{ path: focus, value: random.pick(samples) }]) : body;
}

/** The only writes that are not dry runs. A varied cluster-scoped object could be a webhook or a default class. */
async function store(series: Series, sound) {
  const { call, random, vary, seed, index } = series;
  if (seed.isServersOwn) {
    const old = await read(series, sound.metadata.name);
    return { manifest: old, old };
  }
  const plain = renamed(sound, index);
  const varied =
    seed.namespace && random.chance(0.7) ? edited(plain, vary(plain, seed.shape, { keepsName: true })) : plain;
  const isDeleted = seed.namespace && random.chance(0.06);
  for (const drawn of new Set([varied, plain])) {
    const manifest = isDeleted
      ? edited(drawn, [{ path: ["metadata", "finalizers"], value: ["example.com/keep"] }])
      : drawn;
    if (!(await ask(call, seed.path, { operation: "CREATE", object: manifest, fieldValidation: "Strict" })).allowed)
      continue;
    if (isDeleted) await call("DELETE", pathOf(seed, plain.metadata.name));
    return reread(series, { manifest, old: plain });
  }
}

/** Nothing if the object is gone, as when a write took its last finalizer. */
async function reread(series: Series, { manifest, old }) {
  const current = await read(series, old.metadata.name);
  return current.kind === "Status" ? undefined : { manifest, old: current };
}

async function remove({ call, seed }: Series, { name, finalizers }): Promise<void> {
  if (finalizers) await call("PATCH", pathOf(seed, name), { metadata: { finalizers: null } });
  await call("DELETE", pathOf(seed, name));
}

/** Some kinds' names must agree with their spec. */
function renamed(object, index: number) {
  const { kind, metadata, spec } = object;
  const named = (name: string, more = {}) => ({ ...object, metadata: { ...metadata, name }, ...more });
  if (kind === "IPAddress") return named(`2001:db8:1::1:${(1 + (index % 0xffff)).toString(16)}`);
  if (kind !== "APIService" && kind !== "CustomResourceDefinition") return named(`${metadata.name}-${index}`);
  const group = `n${index}.${spec.group}`;
  return named(metadata.name.replace(spec.group, group), { spec: { ...spec, group } });
}

const pathOf = (seed: Seed, name: string) => `${seed.path}/${encodeURIComponent(name)}`;

const read = async ({ call, seed }: Series, name: string) =>
  withoutManagers((await call("GET", pathOf(seed, name))).body);
