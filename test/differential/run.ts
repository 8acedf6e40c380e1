import { createAdmission } from "../../src/admission.ts";
import { type Call, versionOf } from "./call.ts";
import { type Answer, compare, type Difference } from "./compare.ts";
import { edited } from "./edits.ts";
import { knownLimit } from "./limits.ts";
import { seededRandom } from "./random.ts";
import { loadSeeds, type Seed } from "./seeds.ts";
import { type Case, shrink } from "./shrink.ts";
import { createStore } from "./store.ts";
import { createVarier } from "./vary.ts";

export interface RunOptions {
  call: Call;
  /** Nobody else uses the server, so cluster-scoped seeds may be stored, and updated. */
  isDisposable: boolean;
  seed: number;
  cases: number;
  kinds?: string[];
}

/** The cases that share a signature. */
export interface Finding {
  count: number;
  kinds: Set<string>;
  example: Case;
  difference: Difference;
  /** Set if the answer depends on something that Postern is documented not to know. */
  limit: string | undefined;
}

export type Report = Awaited<ReturnType<typeof runDifferential>>;

const UPDATE_SHARE = 0.35;
const UPDATES_PER_OLD_OBJECT = 12;
const QUERY = "?dryRun=All&fieldValidation=Strict";

export async function runDifferential({ call, isDisposable, seed, cases, kinds }: RunOptions) {
  const version = await versionOf(call);
  const admission = await createAdmission({ kubernetesVersion: version });
  const { userInfo } = (await call("POST", "/apis/authentication.k8s.io/v1/selfsubjectreviews", {})).body.status;
  const seeds = await loadSeeds(call, kinds);
  const random = seededRandom(seed);
  const vary = createVarier(random, seeds);
  const store = createStore(call);
  const scratch = await store.newNamespace();
  const stored = new Map<Seed, { manifest; old; uses: number }>();

  async function ask({ seed, base, edits, old }: Case) {
    const object = edited(base, edits);
    const namespace = seed.namespaced ? (old?.metadata.namespace ?? scratch) : "";
    const path = seed.collection(namespace) + (old ? `/${encodeURIComponent(old.metadata.name)}` : "");
    const { status, body } = await call(old ? "PUT" : "POST", path + QUERY, object).catch(hangUp);
    const server: Answer = status < 300 ? { allowed: true, object: body } : { allowed: false, status: body };
    const request = { object, oldObject: old, namespace, userInfo, dryRun: true, fieldValidation: "Strict" };
    const postern = await admission
      .admit({ ...request, operation: old ? "UPDATE" : "CREATE" })
      .catch((error) => ({ allowed: false, status: { code: "a crash", message: error.stack } }));
    return { server, difference: compare(object, server, postern) };
  }

  /** A varied cluster-scoped object is never stored: it could be a webhook or a default class. */
  async function oldObjectOf(seed: Seed) {
    const current = stored.get(seed);
    if (current && (++current.uses % UPDATES_PER_OLD_OBJECT > 0 || !seed.namespaced)) return current;
    const { object, shape } = seed;
    const renamed = { ...object, metadata: { ...object.metadata, name: `${object.metadata.name}-old` } };
    const manifest = current ? edited(object, vary(object, shape, true)) : seed.namespaced ? object : renamed;
    const old = await store.add(seed, manifest);
    if (old) stored.set(seed, { manifest, old, uses: 0 });
    return stored.get(seed);
  }

  async function draw(): Promise<Case> {
    const seed = random.pick(seeds);
    const kept = random.chance(UPDATE_SHARE) && (seed.namespaced || isDisposable) && (await oldObjectOf(seed));
    if (!kept) return { seed, base: seed.object, edits: vary(seed.object, seed.shape, false) };
    // Clients either edit what they read, or send their manifest again.
    const { manifest } = kept;
    const old = await store.reread(seed, kept.old);
    const { resourceVersion } = old.metadata;
    const base = random.chance(0.5) ? old : { ...manifest, metadata: { ...manifest.metadata, resourceVersion } };
    return { seed, base, old, edits: vary(base, seed.shape, true) };
  }

  const tally = { cases, updates: 0, admitted: 0, sameVerdict: 0, inFull: 0, wronglyDenied: 0 };
  const findings = new Map<string, Finding>();
  try {
    for (let count = 0; count < cases; count++) {
      const example = await draw();
      const { server, difference } = await ask(example);
      if (example.old) tally.updates++;
      if (server.allowed) tally.admitted++;
      if (!difference?.type.startsWith("wrongly")) tally.sameVerdict++;
      if (difference?.type === "wrongly denied") tally.wronglyDenied++;
      if (!difference) tally.inFull++;
      else {
        const limit = knownLimit(server);
        const key = limit ?? difference.signature;
        if (!findings.has(key)) findings.set(key, { count: 0, kinds: new Set(), example, difference, limit });
        findings.get(key).count++;
        findings.get(key).kinds.add(example.seed.object.kind);
      }
    }
    for (const finding of [...findings.values()].filter(({ limit }) => !limit)) {
      const { signature } = finding.difference;
      const stillFails = async (smaller) => (await ask(smaller)).difference?.signature === signature;
      finding.example = await shrink(finding.example, stillFails);
      finding.difference = (await ask(finding.example)).difference ?? finding.difference;
    }
  } finally {
    if (!isDisposable) await store.clear();
    await admission.close();
  }
  return { version, seed, ...tally, findings: [...findings.values()].sort((a, b) => b.count - a.count) };
}

/** Some requests make the server's handler panic, and it drops the connection. */
function hangUp(error) {
  if (![error.code, error.cause?.code].includes("ECONNRESET")) throw error;
  return { status: 500, body: { code: 500, message: "the server hung up" } };
}
