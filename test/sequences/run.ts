// Sequences of calls by several field managers, on a real API server and on Postern's.
import { seededRandom } from "../differential/random.ts";
import { loadSeeds, type Seed } from "../differential/seeds.ts";
import { install as installCluster } from "../differential/server.ts";
import type { ApiServer } from "../support/api-server.ts";
import { install, live, newDefinition } from "./definitions.ts";
import { type Disagreement, startSequence } from "./sequence.ts";
import { posternSide, realSide } from "./side.ts";

const LENGTH = 50;
/** The server holds back the first objects of a new CRD for seconds, so only a few sequences make one. */
const DEFINITION_EVERY = 100;
/** A stored one would change the answers to later sequences, or the server's own controllers write to it. */
const LEFT_OUT =
  /^(APIService|CustomResourceDefinition|FlowSchema|IPAddress|PriorityLevel|ServiceCIDR|Mutating|Validating)/;

export interface Report {
  calls: number;
  /** How often the server answered with each code. */
  codes: Record<number, number>;
  disagreements: (Disagreement & { sequence: number })[];
}

export interface Options {
  server: ApiServer;
  seed: number;
  calls: number;
  kinds?: string[];
  /** Told of each disagreement as it is found. */
  observe?(report: Report): void;
}

export async function runSequences({ server, seed, calls, kinds, observe }: Options): Promise<Report> {
  const postern = await posternSide(server.version);
  const sides = [realSide(server), postern];
  for (const { call } of sides) await installCluster(call);
  const all = (await loadSeeds(server.request)).filter(
    ({ isStored, isServersOwn, object }) => isStored && !isServersOwn && !LEFT_OUT.test(object.kind),
  );
  const chosen = all.filter(({ object }) => kinds?.includes(object.kind) ?? true);
  const report: Report = { calls: 0, codes: {}, disagreements: [] };

  for (let number = seed; report.calls < calls; number++) {
    const id = `s${number}`;
    const hasDefinition = !kinds && (number - seed) % DEFINITION_EVERY === 0;
    const kind = hasDefinition ? "Pool" : seededRandom(-number).pick(chosen).object.kind;
    const ofKind = all.filter(({ object }) => object.kind === kind).map((each) => within(id, each));
    const { crd, seeds } = hasDefinition
      ? newDefinition(`${id}.example.com`, ofKind)
      : { crd: undefined, seeds: ofKind };
    for (const { call } of sides) await call("POST", "/api/v1/namespaces", { metadata: { name: id } });
    if (crd) await install(sides, crd, seeds);

    const sequence = await startSequence(
      sides,
      { seeds, names: ["a", "b", "c"].map((name) => `${id}-${name}`) },
      number,
    );
    const makeCalls = async () => {
      for (let count = 0; count < LENGTH; count++) await sequence.step();
    };
    if (crd) await live(sides, sequence, crd, seeds, makeCalls);
    else await makeCalls().then(sequence.compareHistory).then(sequence.clear);

    const { calls: made, codes, disagreement } = sequence.outcome();
    report.calls += made;
    for (const code of codes) report.codes[code] = (report.codes[code] ?? 0) + 1;
    if (!disagreement) continue;
    report.disagreements.push({ ...disagreement, sequence: number });
    observe?.(report);
  }
  await postern.close();
  return report;
}

/** The seed in another namespace. A token is signed anew each time, and so cannot be compared. */
function within(namespace: string, seed: Seed): Seed {
  const subResources = seed.subResources.filter(({ name, samples }) => name !== "token" && samples.length > 0);
  if (!seed.namespace) return { ...seed, subResources };
  const object = JSON.parse(
    JSON.stringify(seed.object).replaceAll(`"namespace":"${seed.namespace}"`, `"namespace":"${namespace}"`),
  );
  return {
    ...seed,
    object,
    subResources,
    namespace,
    path: seed.path.replace(`/namespaces/${seed.namespace}/`, `/namespaces/${namespace}/`),
  };
}

export function summarize({ calls, codes, disagreements }: Report): string {
  const share = (100 * (1 - disagreements.length / calls)).toFixed(3);
  return `${calls - disagreements.length} of ${calls} calls agree, ${share}%. The server's codes: ${JSON.stringify(codes)}`;
}
