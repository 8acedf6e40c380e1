// What Postern itself has to say of an input, beside what the rules do.
import { equal, isObject } from "../../kube/json.ts";
import { configKeyFault } from "../../kube/names.ts";
import { type KubeObject, kindNameOf } from "../../kube/objects.ts";
import { ASSUMED_NAMESPACE } from "../../pipeline/findings.ts";
import { type Judgement, type Remark, remark } from "../judgement.ts";
import { skipReasonOf } from "../manifests/comments.ts";
import type { Manifest } from "../manifests/manifest.ts";
import type { Unit, Via } from "../repository/unit.ts";
import { isSecret } from "../secrets/recognise.ts";
import { ASSUMED_CLASS } from "./classes.ts";
import { lacksDefinition } from "./missing-schema.ts";
import type { Outcome } from "./trial.ts";
import { isEncryptedValue } from "./unknown-values.ts";
import { isBuiltInRule } from "./world/input-rules.ts";
import type { World } from "./world/world.ts";

const VITAL_KINDS = ["v1/Node", "coordination.k8s.io/v1/Lease"];

/** Keeps count over a run, and says only once what holds for many objects. */
export class Remarks {
  /** Objects that were denied only for want of their CRD. */
  withoutDefinition = 0;
  withUnknownValues = 0;
  readonly #said = new Set<string>();
  readonly #world: World;
  readonly #expectsMissingSchemas: boolean;

  constructor(world: World, expectsMissingSchemas: boolean) {
    this.#world = world;
    this.#expectsMissingSchemas = expectsMissingSchemas;
  }

  about(object: KubeObject, { verdict, findings, hasStandIns }: Outcome, unit: Unit): Remark[] {
    const remarks = this.#aboutRule(object, verdict === "admitted");
    if (verdict === "unchecked" && this.#isNew(kindNameOf(object))) {
      const message = `no ${object.kind} in ${object.apiVersion} is checked, as its CustomResourceDefinition is not loaded`;
      remarks.push(remark("schema", this.#expectsMissingSchemas ? "note" : "warning", message));
    }
    if (findings[0]?.by.name === "schema" && lacksDefinition(this.#world.schemas, object)) this.withoutDefinition++;
    if (hasStandIns) this.withUnknownValues++;
    if (hasStandIns && verdict === "admitted" && unit.placeholders === "unexplained" && !object.sops) {
      remarks.push(
        remark("input", "warning", "this passes only if its variables are replaced, and no input does that"),
      );
    }
    return remarks;
  }

  /** A rule that ran here may never get the object from a cluster. That is said once, and again wherever it matters. */
  aboutReach({ trace, podTrace = [] }: Judgement, message: string): Remark[] {
    const ran = [...trace, ...podTrace].filter(
      ({ actor, outcome }) => (actor.type === "policy" || actor.type === "plugin") && outcome !== "skipped",
    );
    if (ran.some(({ outcome }) => outcome !== "passed" && outcome !== "exempt"))
      return [remark("input", "warning", message)];
    return ran.length > 0 && this.#isNew(message) ? [remark("input", "note", message)] : [];
  }

  withoutRepeats(judgement: Judgement): Judgement {
    const findings = judgement.findings.flatMap((finding): Remark[] => {
      const { reason, message } = finding;
      if (reason === ASSUMED_CLASS) return this.#isNew(message) ? [finding] : [];
      if (reason !== ASSUMED_NAMESPACE) return [finding];
      const advice = `${message}: add the Namespaces that selectors need to the inputs, or to --resources`;
      return this.#isNew(reason) ? [remark("input", "warning", advice)] : [];
    });
    return { ...judgement, findings };
  }

  #aboutRule(object: KubeObject, isAdmitted: boolean): Remark[] {
    const unusable = this.#world.inputRules.faultOf(object);
    if (!unusable) return [];
    const { field, problem } = unusable;
    // A cluster would find the same fault in a field of its own kinds. Any other is a limit of Postern's.
    if (field && isBuiltInRule(object)) return isAdmitted ? [remark("rules", "error", problem, field)] : [];
    return [remark("input", "warning", `not enforced on the other inputs: ${problem}`, field || undefined)];
  }

  #isNew(subject: string): boolean {
    const isNew = !this.#said.has(subject);
    this.#said.add(subject);
    return isNew;
  }
}

export function reasonNotToJudge(manifest: Manifest): Remark | undefined {
  const { object } = manifest;
  const reason = skipReasonOf(manifest);
  if (reason) return remark("input", "note", `skipped: ${reason}`);
  if (reason === "") return remark("input", "error", "say why it is skipped: # postern: skip REASON");
  if (isEncryptedValue(object.kind)) return remark("input", "note", "not checked, as SOPS has encrypted all of it");
  if (!isSecret(object)) return undefined;
  // kubectl apply would drop such an entry, and leave the Secret without it.
  const field = ["data", "stringData"].find((name) => {
    const entries = Object.entries(isObject(object[name]) ? object[name] : {});
    return entries.some(([key, value]) => value === null && configKeyFault(key));
  });
  const message = "an entry has no value, and its key is not valid: is a space missing after a colon?";
  return field ? remark("input", "error", message, field) : undefined;
}

/** For an object that its unit has deployed already. */
export function aboutTwin(
  object: KubeObject,
  twin: { object: KubeObject; file: string },
  via: Via | undefined,
): Remark[] {
  const subject = `${object.kind} ${object.metadata.name} is also in ${twin.file}`;
  if (via === "create") return [remark("input", "error", `${subject}, so it already exists`)];
  return equal(object, twin.object) ? [] : [remark("input", "warning", `${subject}, which this one overrides`)];
}

export function whyOutOfReach(
  object: KubeObject,
  namespace: string | undefined,
  exemptNamespaces: readonly string[] = [],
): string | undefined {
  const kind = kindNameOf(object);
  const home = kind === "v1/Namespace" ? object.metadata?.name : namespace;
  if (home !== undefined && exemptNamespaces.includes(home)) {
    return `as a webhook, Postern is never sent what is in ${home}, so its rules would not apply to this`;
  }
  if (!VITAL_KINDS.includes(kind)) return undefined;
  return `as a webhook, Postern is sent a ${object.kind} only for a rule that names its resource, and cannot refuse one while it is down`;
}
