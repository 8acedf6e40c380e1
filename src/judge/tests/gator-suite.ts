import * as v from "valibot";
import type { KubeObject } from "../../kube/objects.ts";
import { compilePattern } from "../../kube/pattern/pattern.ts";
import { hasMatch } from "../../kube/pattern/search.ts";
import { ParameterError } from "../../plugins/gatekeeper/parameters.ts";
import type { ConstraintSpec, TemplateSpec } from "../../plugins/gatekeeper/spec.ts";
import { list, nonEmptyList, text } from "../../plugins/policy/parts/spec.ts";
import { type Case, failed, type Outcome, outcomeOfError, PASSED, type Workbench } from "./cases.ts";
import { Rig, type TestRequest } from "./rig.ts";
import { readAs } from "./shape.ts";

const flag = v.nullish(v.boolean(), false);
const anything = v.nullish(v.unknown());

// YAML reads an unquoted yes or no as a boolean.
const violations = v.union([v.picklist(["yes", "no"]), v.boolean(), v.pipe(v.number(), v.integer(), v.minValue(0))]);
const assertion = v.strictObject({ violations: v.nullish(violations, "yes"), message: v.nullish(v.string()) });
const testCase = v.strictObject({
  name: v.nullish(v.string(), ""),
  object: text,
  inventory: list(text),
  assertions: nonEmptyList(assertion),
  skip: flag,
});
const test = v.strictObject({
  name: v.nullish(v.string(), ""),
  template: text,
  constraint: text,
  expansion: v.nullish(v.string()),
  cases: list(testCase),
  invalid: flag,
  skip: flag,
});
const SUITE = v.strictObject({
  apiVersion: text,
  kind: text,
  metadata: anything,
  tests: nonEmptyList(test),
  skip: flag,
});

const REVIEW = v.object({
  request: v.object({
    operation: v.nullish(v.picklist(["CREATE", "UPDATE", "DELETE", "CONNECT"]), "CREATE"),
    object: v.nullish(v.looseObject({ apiVersion: text, kind: text })),
    oldObject: v.nullish(v.looseObject({ apiVersion: text, kind: text })),
    userInfo: v.nullish(v.looseObject({}), {}),
    namespace: v.optional(v.string()),
    subResource: v.optional(v.string()),
  }),
});

type Test = v.InferOutput<typeof test>;
type TestCase = v.InferOutput<typeof testCase>;
type Assertion = v.InferOutput<typeof assertion>;

/** A Suite of Gatekeeper's `gator verify`. */
export async function runGatorSuite(document: object, workbench: Workbench): Promise<Case[]> {
  const suite = readAs(SUITE, document);
  const cases: Case[] = [];
  for (const test of suite.tests) {
    const parts = test.invalid || test.cases.length === 0 ? [undefined] : test.cases;
    for (const each of parts) {
      const isSkipped = suite.skip || test.skip || each?.skip;
      const outcome: Outcome = isSkipped
        ? { status: "skipped" }
        : await check(test, each, workbench).catch(outcomeOfError);
      cases.push({ file: workbench.file, name: each ? `${test.name}: ${each.name}` : test.name, ...outcome });
    }
  }
  return cases;
}

/** A test without cases is about whether its constraint is valid. */
async function check(test: Test, each: TestCase | undefined, workbench: Workbench): Promise<Outcome> {
  if (test.expansion) return { status: "unsupported", message: "Postern runs no ExpansionTemplate" };
  const request = each && requestIn(each.object, workbench);
  const template = forOperation(onlyObject(test.template, workbench), request?.operation);
  const constraint = onlyObject(test.constraint, workbench);
  const inventory = each?.inventory.flatMap((path) => workbench.objects(path)) ?? [];
  const { kubernetesVersion, schemas } = workbench.project;
  // CEL sees nothing of the inventory but the request's Namespace.
  const resources = [template, constraint, ...inventory.filter(({ kind }) => kind === "Namespace")];
  const rig = await Rig.load({ kubernetesVersion, schemas, resources }, workbench);

  const [refusal] = rig.refusals;
  if (test.invalid && refusal instanceof ParameterError) return PASSED;
  if (refusal) return rig.outcomeOf(refusal);
  if (test.invalid) return failed("expected the constraint to be invalid, but it fits its template");
  if (!constraint.apiVersion.startsWith("constraints.gatekeeper.sh/"))
    return failed(`${test.constraint} holds no constraint`);
  if (!each || !request) return failed("the test has no cases");

  const { observations } = await rig.run(request);
  const found = isForGator(constraint)
    ? observations.flatMap(({ findings }) => findings.map(({ message }) => message))
    : [];
  const problem = each.assertions.map((assertion) => problemWith(assertion, found)).find(Boolean);
  if (problem) return failed(problem);
  for (const observation of observations) rig.prove(observation);
  return PASSED;
}

function problemWith({ violations, message }: Assertion, found: readonly string[]): string | undefined {
  const pattern = compilePattern(message ?? "");
  if (typeof pattern === "string") return `the assertion's message is no pattern: ${pattern}`;
  const count = found.filter((text) => hasMatch(pattern, text)).length;
  const wantsSome = violations === "yes" || violations === true;
  const wanted = typeof violations === "number" ? violations : 0;
  if (wantsSome ? count > 0 : count === wanted) return undefined;
  const which = `${wantsSome ? "at least 1" : wanted} violation(s)${message ? ` matching ${JSON.stringify(message)}` : ""}`;
  return `expected ${which}, but got ${count}${found.length > 0 ? `: ${found.join("; ")}` : ""}`;
}

function requestIn(path: string, workbench: Workbench): TestRequest {
  const object = onlyObject(path, workbench);
  if (object.kind !== "AdmissionReview") return { operation: "CREATE", object, userInfo: {} };
  const { request } = readAs(REVIEW, object, path);
  if (!request.object && !request.oldObject) throw new Error(`${path}: the request has neither object nor oldObject`);
  const sent = request.operation === "DELETE" ? undefined : request.object;
  return { ...request, object: sent ?? undefined, oldObject: request.oldObject ?? undefined } as TestRequest;
}

/** Gatekeeper's webhook is sent only some operations, but gator tries a template on any. */
function forOperation(template: KubeObject, operation: string | undefined): KubeObject {
  const { targets } = (template.spec ?? {}) as Partial<TemplateSpec>;
  if ((operation !== "DELETE" && operation !== "CONNECT") || !Array.isArray(targets)) return template;
  return {
    ...template,
    spec: {
      ...(template.spec as object),
      targets: targets.map((each) => ({ operations: ["*"], ...(each as object) })),
    },
  };
}

function isForGator({ spec }: KubeObject): boolean {
  const { enforcementAction, scopedEnforcementActions = [] } = (spec ?? {}) as Partial<ConstraintSpec>;
  const points = scopedEnforcementActions.flatMap(({ enforcementPoints }) => enforcementPoints);
  return enforcementAction !== "scoped" || points.some(({ name }) => name === "*" || name === "gator.gatekeeper.sh");
}

function onlyObject(path: string, workbench: Workbench): KubeObject {
  const [object, another] = workbench.objects(path);
  if (!object || another) throw new Error(`${path}: expected one object`);
  return object;
}
