import { equal, getKey } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { UserInfo } from "../../kube/request.ts";
import type { ResourceError } from "../../kube/resource-error.ts";
import { didYouMean, suggest } from "../../kube/suggest.ts";
import { type Case, failed, type Outcome, outcomeOfError, PASSED, type Workbench } from "./cases.ts";
import { differencesBetween } from "./differences.ts";
import { type Expectation, TEST, type Test, UNSUPPORTED_KEYS } from "./kyverno-format.ts";
import { type Setting, settingOf } from "./kyverno-setting.ts";
import { checkVerdict, gravest } from "./kyverno-verdict.ts";
import { Rig, type TestRequest } from "./rig.ts";
import { readAs } from "./shape.ts";

/** A resource as a result names it. Without a name, it is every resource of the kind. */
interface Target {
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
}

/** One case for each resource that each result names. */
export async function runKyvernoTest(document: object, workbench: Workbench): Promise<Case[]> {
  const { file } = workbench;
  const test = readAs(TEST, document);
  const planned = test.results.flatMap((expected) => targetsOf(expected).map((target) => ({ expected, target })));
  const others = UNSUPPORTED_KEYS.filter((key) => test[key]).map(
    (key): Case => ({ file, name: key, status: "unsupported", message: `Postern does not run a Test's ${key}` }),
  );
  if (planned.length + others.length === 0) throw new Error("results: the Test expects nothing");

  const run = await TestRun.prepare(test, workbench).catch(outcomeOfError);
  const cases: Case[] = [];
  for (const { expected, target } of planned) {
    const outcome = run instanceof TestRun ? await run.check(expected, target).catch(outcomeOfError) : run;
    cases.push({ file, name: `${expected.policy}: ${describe(target)}: ${expected.result}`, ...outcome });
  }
  const unnamed =
    run instanceof TestRun ? run.unreported().map((outcome) => ({ file, name: "loading", ...outcome })) : [];
  return [...cases, ...unnamed, ...others];
}

/** How an object is sent. */
type Sending = Pick<Expectation, "operation" | "oldResources" | "subResource"> & { userInfo?: UserInfo | null };

export interface Recording {
  readonly results: object[];
  /** The objects that were mutated, which the results expect in the file `patched`. */
  readonly patched: KubeObject[];
}

/** The results that a Test would have to expect, in order to pass: one for each policy and resource. */
export async function recordResults(
  document: object,
  workbench: Workbench,
  sendingOf: (object: KubeObject) => Sending,
): Promise<Recording> {
  return (await TestRun.prepare(readAs(TEST, document), workbench)).record(sendingOf);
}

class TestRun {
  readonly #setting: Setting;
  readonly #rig: Rig;
  readonly #workbench: Workbench;
  readonly #resources: readonly KubeObject[];
  readonly #reported = new Set<ResourceError>();

  static async prepare(test: Test, outer: Workbench): Promise<TestRun> {
    const workbench: Workbench = { ...outer, objects: (path) => getKey(test.files, path) ?? outer.objects(path) };
    const setting = settingOf(test, workbench);
    return new TestRun(test, setting, await Rig.load(setting.options, workbench), workbench);
  }

  private constructor(test: Test, setting: Setting, rig: Rig, workbench: Workbench) {
    this.#setting = setting;
    this.#rig = rig;
    this.#workbench = workbench;
    this.#resources = test.resources.flatMap((path) => this.#read(path));
  }

  /** A resource that could not be loaded fails the run, also if no result names it. */
  unreported(): Outcome[] {
    return this.#rig.refusals.filter((each) => !this.#reported.has(each)).map((each) => this.#rig.outcomeOf(each));
  }

  async check(expected: Expectation, target: Target): Promise<Outcome> {
    const absence = this.#absenceOf(expected.policy);
    if (absence) return absence;
    if (expected.generatedResource || expected.generatedResources) {
      return { status: "unsupported", message: "Postern generates no resources" };
    }
    const objects = this.#find(target);
    if (objects.length === 0) {
      const names = this.#resources.map(({ metadata }) => metadata.name ?? "").filter((name) => name !== target.name);
      return failed(`the Test's resources have no ${describe(target)}${didYouMean(suggest(target.name, names))}`);
    }
    let outcome = PASSED;
    for (const object of objects) if (outcome.status === "passed") outcome = await this.#checkObject(expected, object);
    return outcome;
  }

  async record(sendingOf: (object: KubeObject) => Sending): Promise<Recording> {
    const { results, patched }: Recording = { results: [], patched: [] };
    for (const object of this.#resources) {
      const { kind, metadata } = object;
      const resources = [[metadata.namespace, metadata.name].filter(Boolean).join("/")];
      const sending = sendingOf(object);
      const trial = await this.#rig.run(this.#requestFor(sending, object));
      const isPatched = trial.object !== undefined && !equal(trial.object, object);
      if (isPatched) patched.push(trial.object);
      for (const policy of new Set(this.#rig.names)) {
        const observation = gravest(trial.observations.filter(({ name }) => isNamed(name, policy)));
        const result = observation?.conclusion ?? "skip";
        const message = result === "fail" ? observation?.findings[0]?.message : undefined;
        const patch = isPatched && observation?.phase === "mutate" && { patchedResources: "patched" };
        results.push({ policy, kind, resources, ...sending, result, ...(message && { message }), ...patch });
      }
    }
    return { results, patched };
  }

  async #checkObject(expected: Expectation, object: KubeObject): Promise<Outcome> {
    const trial = await this.#rig.run(this.#requestFor(expected, object));
    const own = trial.observations.filter(({ name }) => isNamed(name, expected.policy));
    const inPhase = own.filter(({ phase }) => phase === expected.phase);
    const observation = gravest(inPhase.length > 0 ? inPhase : own);
    const outcome = checkVerdict(expected, observation);
    if (outcome.status !== "passed") return outcome;
    if (observation) this.#rig.prove(observation);
    if (!expected.patchedResources) return outcome;
    const differences = differencesBetween(
      this.#counterpart(object, expected.patchedResources),
      trial.object ?? object,
    );
    return differences.length === 0
      ? outcome
      : { ...failed(`the object differs from ${expected.patchedResources}`), differences };
  }

  /** As in Kyverno's runner, an update without an old object changes nothing. */
  #requestFor({ oldResources, subResource, ...expected }: Sending, object: KubeObject): TestRequest {
    const operation = expected.operation ?? (oldResources ? "UPDATE" : this.#setting.operation) ?? "CREATE";
    const common = {
      operation,
      userInfo: expected.userInfo ?? this.#setting.userInfo,
      subResource: subResource ?? undefined,
    };
    if (oldResources && operation !== "UPDATE") throw new Error(`oldResources is for an UPDATE, not a ${operation}`);
    if (operation === "DELETE") return { ...common, oldObject: object };
    if (operation !== "UPDATE") return { ...common, object };
    return { ...common, object, oldObject: oldResources ? this.#counterpart(object, oldResources) : object };
  }

  #absenceOf(policy: string): Outcome | undefined {
    const { names, refusals } = this.#rig;
    const refusal = refusals.find(({ resource }) => isNamed(String((resource as KubeObject).metadata?.name), policy));
    if (refusal) {
      this.#reported.add(refusal);
      return this.#rig.outcomeOf(refusal);
    }
    if (names.some((name) => isNamed(name, policy))) return undefined;
    return failed(`no policy or plugin "${policy}" is in force${didYouMean(suggest(policy, names))}`);
  }

  /** Kyverno's runner goes by the name alone, so the kind only chooses among namesakes. */
  #find({ kind, namespace, name }: Target): KubeObject[] {
    const named = this.#resources.filter(
      ({ metadata }) => (!name || metadata.name === name) && (!namespace || metadata.namespace === namespace),
    );
    const ofKind = named.filter((object) => !kind || object.kind === kind);
    return ofKind.length > 0 || !name ? ofKind : named;
  }

  #counterpart({ apiVersion, kind, metadata: { name, namespace } }: KubeObject, path: string): KubeObject {
    const found = this.#read(path).find(
      (other) =>
        other.apiVersion === apiVersion &&
        other.kind === kind &&
        other.metadata.name === name &&
        other.metadata.namespace === namespace,
    );
    if (!found) throw new Error(`${path} has no ${describe({ kind, namespace: namespace ?? "", name: name ?? "" })}`);
    return found;
  }

  #read(path: string): KubeObject[] {
    return this.#workbench.objects(path).map((object) => {
      const namespace = this.#rig.isNamespaced(object) ? { namespace: object.metadata?.namespace || "default" } : {};
      return { ...object, metadata: { ...object.metadata, ...namespace } };
    });
  }
}

function targetsOf({ kind: qualified, resources, resourceSpecs }: Expectation): Target[] {
  const kind = qualified.split("/").at(-1) ?? "";
  const named = resources.map((text): Target => {
    const [name = "", namespace = ""] = text.split("/").reverse();
    return { kind, namespace, name };
  });
  const targets = [...named, ...resourceSpecs.map((spec) => ({ ...spec, kind: spec.kind || kind }))];
  return targets.length > 0 ? targets : [{ kind, namespace: "", name: "" }];
}

/** A namespaced policy may be named with or without its namespace. */
function isNamed(name: string, wanted: string): boolean {
  return name === wanted || name.endsWith(`/${wanted}`) || wanted.endsWith(`/${name}`);
}

function describe({ kind, namespace, name }: Target): string {
  return [kind || "resource", namespace ? `${namespace}/${name}` : name].filter(Boolean).join(" ");
}
