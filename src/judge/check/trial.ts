import { workloadOf } from "../../kinds/workloads/children/workloads.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { UserInfo } from "../../kube/request.ts";
import { PatchError } from "../../patch/patch-error.ts";
import {
  type Judgement,
  judgeFully,
  type Remark,
  remark,
  ruled,
  type Venue,
  type Write,
  withFindings,
} from "../judgement.ts";
import { withPods } from "../pods.ts";
import type { Via } from "../repository/unit.ts";
import type { RuleBook } from "../results/rules.ts";
import { AssumedClasses } from "./classes.ts";
import { judgeWithoutSchema, lacksDefinition } from "./missing-schema.ts";
import { running } from "./running.ts";
import { sentAs } from "./sending.ts";
import { excused, isEncrypted, withStandIns } from "./unknown-values.ts";

/** One manifest on its way to a cluster. To try it changes nothing, so it can be tried in several ways. */
export interface Trial {
  readonly venue: Venue;
  readonly rules: RuleBook;
  readonly manifest: KubeObject;
  /** The version that is running: a manifest, or a cluster's copy. */
  readonly earlier: KubeObject | undefined;
  readonly namespace: string;
  readonly userInfo: UserInfo;
  readonly via: Via;
  readonly hasPlaceholders: boolean;
  readonly ignoresMissingSchemas: boolean;
  readonly judgesPods: boolean;
  /** Asks a cluster, instead of standing in for one. `locally` is for what the cluster cannot judge yet. */
  readonly remotely?: (trial: Trial, locally: () => Promise<Judgement>) => Promise<Judgement>;
}

export interface Outcome extends Judgement {
  /** The fields of `stored.spec` whose values are made up. */
  readonly invented?: readonly string[];
  /** Some of its values cannot be known, and others stood in for them. */
  readonly hasStandIns?: boolean;
}

export async function tryOut(trial: Trial): Promise<Outcome> {
  const { manifest, earlier, hasPlaceholders, venue, rules } = trial;
  const asWritten = isEncrypted(manifest) ? undefined : await send(trial);
  if (asWritten && (asWritten.verdict !== "denied" || !hasPlaceholders)) return asWritten;

  const root = venue.admission.loaded().environment.schemas.find(manifest.apiVersion, manifest.kind)?.root;
  const stoodIn = withStandIns(manifest, root, hasPlaceholders);
  if (asWritten && stoodIn.unknown.length === 0) return asWritten;
  const old = earlier && withStandIns(earlier, root, hasPlaceholders).object;
  const next = { ...trial, manifest: stoodIn.object, earlier: old };
  const first = await send(next);
  const judgement = excused(first, stoodIn, rules);
  const isOfRules = ({ by }: Remark): boolean => by.name === "rules";
  if (judgement.verdict === "admitted" && first.findings.some((each) => isOfRules(each) && each.severity === "error")) {
    // The stand-ins ended the write before the validators had their turn.
    const validated = excused(await send(next, true), stoodIn, rules);
    const findings = [
      ...judgement.findings.filter(isOfRules),
      ...validated.findings.filter((each) => !isOfRules(each)),
    ];
    return { ...validated, findings, hasStandIns: true };
  }
  return { ...judgement, hasStandIns: true };
}

/** The other ways in which a denied manifest would be admitted. */
export async function waysThatPass(trial: Trial, { verdict, findings }: Judgement): Promise<Via[]> {
  const isServers = findings.every(
    ({ by, severity, template }) => severity !== "error" || (by.type === "server" && !template),
  );
  if (verdict !== "denied" || !isServers || trial.remotely || !trial.manifest.metadata?.name) return [];
  const passing: Via[] = [];
  // To create what is there already is to replace it, which is seldom what anyone wants.
  for (const via of trial.earlier
    ? (["apply", "server-side"] as const)
    : (["apply", "server-side", "create"] as const)) {
    if (via !== trial.via && (await tryOut({ ...trial, via })).verdict === "admitted") passing.push(via);
  }
  return passing;
}

async function send(trial: Trial, skipsRules = false): Promise<Outcome> {
  const { manifest, venue, remotely, judgesPods } = trial;
  if (remotely && !skipsRules) {
    const judgement = await remotely(trial, () => sendLocally(trial, venue, false));
    if (!judgement.findings.some(({ by }) => by.name === "schema")) {
      return judgesPods ? withPods(venue, judgement, true) : judgement;
    }
    return mayGoUnchecked(trial) ? judgeWithoutSchema(venue, writeOf(trial)) : judgement;
  }
  if (mayGoUnchecked(trial)) return judgeWithoutSchema(venue, writeOf(trial));

  const classes = new AssumedClasses(venue.reader, manifest, workloadOf(manifest)?.template);
  const assuming = { ...venue, reader: classes };
  const outcome = await sendLocally(trial, assuming, skipsRules);
  const judgement = judgesPods ? await withPods(assuming, outcome, skipsRules) : outcome;
  const warnings = await classes.warnings();
  const invented = [...(outcome.invented ?? []), ...(warnings.length > 0 ? ["priority"] : [])];
  return { ...withFindings(judgement, warnings), invented };
}

async function sendLocally(trial: Trial, venue: Venue, skipsRules: boolean): Promise<Outcome> {
  const { manifest, earlier, via } = trial;
  const write = writeOf(trial);
  const live = earlier && (await running(venue, { ...write, object: earlier }, via, manifest));
  const update = { ...write, oldObject: live?.object };
  try {
    const object = sentAs(via, manifest, live, venue.admission.loaded());
    const judgement = await judgeFully(venue, { ...update, object }, { skipsRules });
    return { ...withFindings(judgement, live?.warnings ?? []), invented: live?.invented };
  } catch (error) {
    if (!(error instanceof PatchError)) throw error;
    // Decoding says the same of a wrong type or an unknown field, and says it of all of them.
    const plain = await judgeFully(venue, update);
    if (plain.verdict === "denied" && plain.findings[0]?.by.name === "decoding") return plain;
    return ruled(update, "denied", [remark("apply", "error", error.message)]);
  }
}

function mayGoUnchecked({ ignoresMissingSchemas, venue, manifest }: Trial): boolean {
  return ignoresMissingSchemas && lacksDefinition(venue.admission.loaded().environment.schemas, manifest);
}

function writeOf({ manifest, namespace, userInfo }: Trial): Write {
  return { object: manifest, namespace, userInfo };
}
