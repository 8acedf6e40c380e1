import { type Admission, type AdmissionOptions, createAdmission } from "../../admission.ts";
import { type KubeObject, kindNameOf, likelyPlural, parseKindName } from "../../kube/objects.ts";
import type { Operation, UserInfo } from "../../kube/request.ts";
import { type ResourceError, UnsupportedError } from "../../kube/resource-error.ts";
import type { Conclusion, Phase, TraceEntry } from "../../pipeline/events.ts";
import type { Finding } from "../../pipeline/findings.ts";
import type { Subjects } from "../../pipeline/hooks/run.ts";
import { destinationOf } from "../../pipeline/match/subresources.ts";
import type { AdmitResult } from "../../pipeline/result.ts";
import { requestFor } from "../judgement.ts";
import type { Outcome, Workbench } from "./cases.ts";
import { type Rule, rulesOf } from "./coverage.ts";

export interface TestRequest {
  readonly operation: Operation;
  readonly object?: KubeObject;
  readonly oldObject?: KubeObject;
  readonly userInfo: UserInfo;
  readonly namespace?: string;
  readonly subResource?: string;
}

/** What one policy or plugin made of a request. It has no conclusion if it did not match. */
export interface Observation {
  readonly name: string;
  readonly phase: Phase;
  readonly conclusion: Conclusion | undefined;
  readonly findings: readonly Finding[];
  readonly notes: readonly string[];
}

export interface Trial {
  readonly observations: readonly Observation[];
  /** After every mutator. */
  readonly object: KubeObject | undefined;
}

/** One test's policies and plugins. As in Kyverno's and Gatekeeper's runners, no step of the API server's own runs. */
export class Rig {
  /** Why each resource that is left out could not be loaded. */
  readonly refusals: readonly ResourceError[];
  readonly #admission: Admission;
  readonly #options: AdmissionOptions;
  readonly #workbench: Workbench;
  readonly #rules: Rule[];

  static async load(options: AdmissionOptions, workbench: Workbench): Promise<Rig> {
    const refusals: ResourceError[] = [];
    const skipUnusable = (error: ResourceError): boolean => refusals.push(error) > 0;
    const admission = await createAdmission({ standIns: {}, ...options, modes: {}, skipUnusable });
    const resources = options.resources?.filter((each) => !refusals.some(({ resource }) => resource === each));
    return new Rig(admission, { ...options, resources }, refusals, workbench);
  }

  private constructor(
    admission: Admission,
    options: AdmissionOptions,
    refusals: ResourceError[],
    workbench: Workbench,
  ) {
    this.refusals = refusals;
    this.#admission = admission;
    this.#options = options;
    this.#workbench = workbench;
    const { resources = [], plugins = [] } = options;
    this.#rules = [
      ...resources.flatMap((each) => rulesOf(each as KubeObject, (field) => workbench.placeOf(each, field))),
      ...plugins.filter(({ validate }) => validate).map(({ name }) => ({ owner: `plugin "${name}"` })),
    ];
    for (const rule of this.#rules) workbench.coverage.add(rule);
  }

  /** Of the policies and plugins. */
  get names(): string[] {
    const { mutate, validate } = this.#admission.loaded().webhook;
    return [...mutate.steps, ...validate.steps].map(({ actor }) => actor.name);
  }

  /** A kind without a schema is taken to be. */
  isNamespaced({ apiVersion, kind }: KubeObject): boolean {
    return this.#admission.loaded().environment.schemas.find(apiVersion, kind)?.namespaced ?? true;
  }

  async run(request: TestRequest): Promise<Trial> {
    const subjects = this.#subjectsOf(request);
    const mutated = await this.#runPhase("mutate", subjects);
    const validated = await this.#runPhase("validate", { ...subjects, object: mutated.object });
    return { observations: [...mutated.observations, ...validated.observations], object: mutated.object };
  }

  /** Notes the rules whose denial a test expected. */
  prove({ name, conclusion, findings }: Observation): void {
    if (conclusion !== "fail") return;
    const denials = findings.map(({ source }) => (source ? `${source.kind} "${source.name}" ${source.field}` : ""));
    for (const rule of this.#rules) {
      const isProven = rule.owner === `plugin "${name}"` || denials.includes(`${rule.owner} ${rule.field}`);
      if (isProven) this.#workbench.coverage.prove(rule);
    }
  }

  outcomeOf(refusal: ResourceError): Outcome {
    const place = this.#workbench.placeOf(refusal.resource, refusal.field);
    const message = place ? `${place}: ${refusal.message}` : refusal.message;
    return { status: refusal instanceof UnsupportedError ? "unsupported" : "failed", message };
  }

  /** A test asks about each rule alone. So where a denial ends the chain, it runs again with that rule in audit mode. */
  async #runPhase(phase: Phase, subjects: Subjects): Promise<Trial> {
    const { resources = [], exemptions } = this.#options;
    const observations = new Map<string, Observation[]>();
    const modes = new Map<string, "audit">();
    for (;;) {
      const result = await this.#admission.review(phase, subjects, { trace: true });
      for (const [name, own] of observationsIn(result)) if (!modes.has(name)) observations.set(name, own);
      if (result.allowed || modes.has(result.deniedBy.name)) {
        if (modes.size > 0) await this.#admission.update(resources, { exemptions });
        const object = result.allowed && subjects.object ? result.object : subjects.object;
        return { observations: [...observations.values()].flat(), object };
      }
      for (const { by, severity } of result.findings ?? []) if (severity === "error") modes.set(by.name, "audit");
      modes.set(result.deniedBy.name, "audit");
      await this.#admission.update(resources, { exemptions, modes: Object.fromEntries(modes) });
    }
  }

  #subjectsOf({ object, oldObject, operation, userInfo, ...given }: TestRequest): Subjects {
    const subject = (object ?? oldObject) as KubeObject;
    const kind = parseKindName(kindNameOf(subject));
    const schema = this.#admission.loaded().environment.schemas.find(subject.apiVersion, subject.kind);
    const destination = destinationOf(kind);
    const { metadata = {} } = subject;
    const write = {
      object: { ...subject, metadata },
      namespace: given.namespace ?? metadata.namespace ?? "",
      userInfo,
    };
    const plain = requestFor(write, schema?.resource ?? likelyPlural(kind.kind));
    const resource = destination?.parent ?? plain.resource;
    const subResource = given.subResource ?? destination?.subResource ?? "";
    const route = { resource, subResource, requestResource: resource, requestSubResource: subResource };
    return { object, oldObject, request: { ...plain, ...route, uid: "test", operation, options: undefined } };
  }
}

/** By name. A mutator that runs twice has two. */
function observationsIn({ trace = [], findings = [] }: AdmitResult): Map<string, Observation[]> {
  const byName = new Map<string, Observation[]>();
  for (const entry of trace) {
    const { actor, phase, notes } = entry;
    const own = findings.filter(({ by, severity }) => by.name === actor.name && severity !== "note");
    const observation = { name: actor.name, phase, conclusion: conclusionOf(entry), findings: own, notes };
    byName.set(actor.name, [...(byName.get(actor.name) ?? []), observation]);
  }
  return byName;
}

function conclusionOf({ actor, outcome, conclusion }: TraceEntry): Conclusion | undefined {
  if (outcome === "failed" || outcome === "ignored") return "error";
  if (outcome === "exempt") return "skip";
  if (actor.type === "policy" || outcome === "skipped") return conclusion;
  return outcome === "denied" ? "fail" : "pass";
}
