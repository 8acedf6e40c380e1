// Sequences of calls by several field managers, on a real API server and on Postern's.
import { seededRandom } from "../differential/random.ts";
import { loadSeeds, type Seed } from "../differential/seeds.ts";
import { install as installCluster } from "../differential/server.ts";
import type { ApiServer } from "../support/api-server.ts";
import { install, live, newDefinition } from "./definitions.ts";
import { type Disagreement, startSequence } from "./sequence.ts";
import { posternSide, realSide, type Side } from "./side.ts";

const LENGTH = 50;
/** How many sequences may run at once. */
const BATCH = 16;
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
  /** Plays just these sequences. */
  numbers?: number[];
  /** Told of the report so far, now and then. */
  observe?(report: Report): void;
}

export async function runSequences({ server, seed, calls, kinds, numbers, observe }: Options): Promise<Report> {
  const postern = await posternSide(server.version);
  const sides = [realSide(server), postern];
  for (const { call } of sides) await installCluster(call);
  const all = (await loadSeeds(server.request)).filter(
    ({ isStored, isServersOwn, object }) => isStored && !isServersOwn && !LEFT_OUT.test(object.kind),
  );
  const chosen = all.filter(({ object }) => kinds?.includes(object.kind) ?? true);
  const report: Report = { calls: 0, codes: {}, disagreements: [] };

  async function play({ number, seeds }): Promise<void> {
    const { calls: made, codes, disagreement } = await runSequence(sides, number, seeds);
    report.calls += made;
    for (const code of codes) report.codes[code] = (report.codes[code] ?? 0) + 1;
    if (disagreement) report.disagreements.push({ ...disagreement, sequence: number });
  }

  async function playAll(batch: number[]): Promise<void> {
    const sequences = batch.map((number) => {
      const { kind } = seededRandom(-number).pick(chosen).object;
      return { number, seeds: all.filter(({ object }) => object.kind === (hasDefinition(number) ? "Pool" : kind)) };
    });
    // Node ports and cluster-scoped objects reach beyond a sequence's namespace.
    const isApart = ({ seeds: [{ namespace, object }] }) => namespace && object.kind !== "Service";
    await Promise.all(sequences.filter(isApart).map(play));
    for (const each of sequences) if (!isApart(each)) await play(each);
    observe?.(report);
  }

  if (numbers) await playAll(numbers);
  for (let first = seed; !numbers && report.calls < calls; first += BATCH) {
    const length = Math.min(BATCH, Math.ceil((calls - report.calls) / LENGTH));
    await playAll(Array.from({ length }, (_, index) => first + index));
  }
  await postern.close();
  return report;
}

const hasDefinition = (number: number) => number % DEFINITION_EVERY === 1;

async function runSequence(sides: Side[], number: number, ofKind: Seed[]) {
  const id = `s${number}`;
  const own = ofKind.map((each) => within(id, each));
  const { crd, seeds } = hasDefinition(number)
    ? newDefinition(`${id}.example.com`, own)
    : { crd: undefined, seeds: own };
  for (const { call } of sides) await call("POST", "/api/v1/namespaces", { metadata: { name: id } });
  if (crd) await install(sides, crd, seeds);

  const sequence = await startSequence(sides, { seeds, names: ["a", "b", "c"].map((name) => `${id}-${name}`) }, number);
  const makeCalls = async () => {
    for (let count = 0; count < LENGTH; count++) await sequence.step();
  };
  if (crd) await live(sides, sequence, crd, seeds, makeCalls);
  else await makeCalls().then(sequence.compareHistory).then(sequence.clear);
  return sequence.outcome();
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
