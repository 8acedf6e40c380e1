import type { KubeObject } from "../../kube/objects.ts";
import type { UserInfo } from "../../kube/request.ts";
import { type Judgement, type Remark, remark, ruled, type Venue, withFindings } from "../judgement.ts";
import { namesOwnSchema } from "../manifests/comments.ts";
import type { Manifest } from "../manifests/manifest.ts";
import { entriesOf, type Unit, type Via } from "../repository/unit.ts";
import { type Detail, describe, describeFailure, describeMalformed } from "../results/describe.ts";
import type { Result } from "../results/result.ts";
import { decoyOf, decoyVenue, touchesSecret } from "../secrets/decoy.ts";
import { History, type OldUnit } from "./history.ts";
import { identityKey } from "./identity.ts";
import { Ledger } from "./ledger.ts";
import { printedForm } from "./printed.ts";
import { aboutTwin, Remarks, reasonNotToJudge, whyOutOfReach } from "./remarks.ts";
import { isForced, isHook, viaOf } from "./sending.ts";
import { type Outcome, type Trial, tryOut, waysThatPass } from "./trial.ts";
import { withoutNewerFields } from "./world/newer-fields.ts";
import { World, type WorldSettings } from "./world/world.ts";

export interface CheckSettings extends WorldSettings {
  readonly userInfo: UserInfo;
  /** For every object. Unless given, each goes as its unit does. */
  readonly via?: Via;
  readonly old?: readonly OldUnit[];
  readonly ignoresMissingSchemas?: boolean;
  /** The webhook's registration leaves these out. */
  readonly exemptNamespaces?: readonly string[];
  readonly skipsPods?: boolean;
  readonly detail?: Detail;
  /** Asks a cluster, instead of standing in for one. */
  readonly remotely?: (world: World) => Trial["remotely"];
}

export interface Checked {
  readonly result: Result;
  /** The object as it would be admitted, if it would. `keepsNamespace` adds the one that it was given. */
  readonly printed?: (keepsNamespace: boolean) => KubeObject;
}

/** Judges manifests as the writes that deploying them would make, one at a time. */
export class Checker {
  skippedFiles = 0;
  readonly remarks: Remarks;
  readonly #units: readonly Unit[];
  readonly #world: World;
  readonly #settings: CheckSettings;
  readonly #history: History;
  readonly #remotely: Trial["remotely"];
  readonly #ignoresMissingSchemas: boolean;

  private constructor(units: readonly Unit[], world: World, settings: CheckSettings) {
    const { old = [], shelf, notify, remotely, ignoresMissingSchemas } = settings;
    this.#units = units;
    this.#world = world;
    this.#settings = settings;
    this.#history = new History(old, units, shelf, (message) => notify({ message }));
    this.remarks = new Remarks(world, Boolean(ignoresMissingSchemas));
    this.#remotely = remotely?.(world);
    this.#ignoresMissingSchemas = ignoresMissingSchemas || (!remotely && units.some(({ isGitOps }) => isGitOps));
  }

  /** Rejects if the project's own resources cannot be loaded. */
  static async of(units: readonly Unit[], settings: CheckSettings): Promise<Checker> {
    return new Checker(units, await World.of(units, settings), settings);
  }

  async *check(): AsyncGenerator<Checked> {
    for (const unit of this.#units) {
      const venue = await this.#world.enter(unit);
      const ledger = new Ledger(this.#settings.shelf);
      for (const entry of entriesOf(unit)) {
        const { rules } = this.#world;
        if (entry.type === "skipped") this.skippedFiles++;
        else if (entry.type === "malformed") yield { result: describeMalformed(entry, rules) };
        else if (entry.type === "manifest") {
          await this.#world.define(entry.object);
          yield await this.#check(entry, unit, venue(), ledger);
        } else {
          const verdict = entry.type === "unbuilt" ? entry.verdict : "failed";
          yield { result: describeFailure({ file: entry.file }, entry.problem, rules, verdict) };
        }
      }
    }
  }

  async #check(manifest: Manifest, unit: Unit, venue: Venue, ledger: Ledger): Promise<Checked> {
    const { detail = {}, userInfo, via } = this.#settings;
    const { object, warnings } = this.#toSend(manifest);
    const namespace = this.#world.namespaceOf(object, unit);
    const resultOf = (judgement: Judgement, decoy?: Judgement): Result => ({
      ...describe({ judgement, decoy, manifest }, this.#world.rules, detail),
      builtBy: unit.builtBy,
    });
    const unjudged = reasonNotToJudge(manifest);
    if (unjudged) {
      const verdict = unjudged.severity === "error" ? "denied" : "unchecked";
      const result = resultOf(ruled({ object, namespace, userInfo }, verdict, [unjudged]));
      return { result, printed: verdict === "denied" ? undefined : () => manifest.object };
    }

    const key = typeof object.metadata?.name === "string" && !isHook(object) && identityKey(object, namespace);
    const twin = key ? ledger.find(key) : undefined;
    const earlier = twin?.object ?? (key ? this.#earlier(object, unit, namespace) : undefined);
    const outOfReach = whyOutOfReach(object, namespace, this.#settings.exemptNamespaces);
    // The remark about reach needs the steps that passed, too.
    const isBrief = !detail.changes && !detail.steps && !outOfReach;
    const { trial, outcome } = await deploy(
      this.#trialOf(object, earlier, namespace, unit, { ...venue, isBrief }),
      unit,
    );
    const [otherWay] = await waysThatPass(trial, outcome);
    let judgement = withFindings(this.remarks.withoutRepeats(outcome), [
      ...warnings,
      ...(twin ? aboutTwin(object, twin, via) : []),
      ...this.remarks.about(object, outcome, unit),
      ...(outOfReach ? this.remarks.aboutReach(outcome, outOfReach) : []),
      ...(otherWay ? [remark("input", "note", `it would pass with --via ${otherWay}`)] : []),
    ]);
    if (key && judgement.verdict !== "denied") {
      judgement = withFindings(judgement, ledger.enter(key, object, manifest));
    }

    const isShown = judgement.findings.length > 0 || detail.changes || detail.steps;
    const decoy = isShown && touchesSecret(outcome) ? await decoyFor(trial, judgement) : undefined;
    const lacksSchema = judgement.verdict === "unchecked";
    const printed = (keepsNamespace: boolean): KubeObject =>
      warnings.length > 0
        ? manifest.object
        : printedForm(outcome, manifest.object, keepsNamespace || unit.namespace !== undefined);
    return {
      result: { ...resultOf(judgement, decoy), lacksSchema },
      printed: judgement.verdict === "admitted" || lacksSchema ? printed : undefined,
    };
  }

  #toSend(manifest: Manifest): { object: KubeObject; warnings: Remark[] } {
    const object = withoutVersion(manifest.object);
    const schema = this.#world.catalogSchemaOf(object);
    return schema && namesOwnSchema(manifest) ? withoutNewerFields(object, schema) : { object, warnings: [] };
  }

  #earlier(object: KubeObject, unit: Unit, namespace: string): KubeObject | undefined {
    const fallback = unit.namespace ?? this.#settings.namespace;
    const earlier = this.#history.find(object, unit, (own) => namespace === "" || (own ?? fallback) === namespace);
    return earlier && withoutVersion(earlier);
  }

  #trialOf(manifest: KubeObject, earlier: KubeObject | undefined, namespace: string, unit: Unit, venue: Venue): Trial {
    return {
      venue,
      rules: this.#world.rules,
      manifest,
      earlier,
      namespace,
      userInfo: this.#settings.userInfo,
      via: viaOf(manifest, unit, this.#settings.via),
      hasPlaceholders: unit.placeholders !== undefined,
      ignoresMissingSchemas: this.#ignoresMissingSchemas,
      judgesPods: !this.#settings.skipsPods,
      remotely: this.#remotely,
    };
  }
}

/** kubectl drops the resourceVersion of an object that was exported from a cluster. */
function withoutVersion(object: KubeObject): KubeObject {
  const { metadata } = object;
  return metadata?.resourceVersion ? { ...object, metadata: { ...metadata, resourceVersion: undefined } } : object;
}

/** Flux and Argo CD can be told to delete what they cannot update, and create it again. */
async function deploy(trial: Trial, unit: Unit): Promise<{ trial: Trial; outcome: Outcome }> {
  const outcome = await tryOut(trial);
  const isRetried = outcome.verdict === "denied" && trial.earlier && isForced(trial.manifest, unit);
  return isRetried ? deploy({ ...trial, earlier: undefined }, unit) : { trial, outcome };
}

async function decoyFor(trial: Trial, { findings }: Judgement): Promise<Judgement> {
  const { venue, manifest, earlier } = trial;
  const decoys = { venue: decoyVenue(venue), manifest: decoyOf(manifest), earlier: earlier && decoyOf(earlier) };
  // Postern's own remarks quote no value, so they count as said of the decoy too.
  const own = findings.filter(({ by }) => by.type === "server" && (by.name === "input" || by.name === "allocation"));
  return withFindings(await tryOut({ ...trial, ...decoys }), own);
}
