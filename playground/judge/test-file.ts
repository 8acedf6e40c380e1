import { type Admission, createAdmission } from "../../src/admission.ts";
import { isRule } from "../../src/judge/check/world/input-rules.ts";
import type { Workbench } from "../../src/judge/tests/cases.ts";
import { Coverage } from "../../src/judge/tests/coverage.ts";
import { recordResults, runKyvernoTest } from "../../src/judge/tests/kyverno-test.ts";
import { equal } from "../../src/kube/json.ts";
import type { KubeObject } from "../../src/kube/objects.ts";
import { stringifyYaml } from "../../src/yaml/write.ts";
import type { Case, Pane } from "../case.ts";
import { manifestsIn, nameOf, userOf } from "./panes.ts";

type Files = Record<"policies" | "resources" | "old", KubeObject[]>;
type Test = typeof HEADER & { readonly results: object[]; readonly files: object };

const HEADER = {
  apiVersion: "cli.kyverno.io/v1alpha1",
  kind: "Test",
  policies: ["policies"],
  resources: ["resources"],
};

/** One file for `postern test`, which holds the case and expects of each policy what it decides now. */
export async function writeTest(given: Case): Promise<string> {
  const files = filesOf(given);
  const admission = await createAdmission({ kubernetesVersion: given.release || undefined, resources: files.policies });
  const { kubernetesVersion } = admission.loaded().environment;
  const workbench = workbenchFor(kubernetesVersion);
  const asWritten = await testOf(given, files, workbench);
  if (asWritten.results.length === 0)
    throw new Error("a test records what policies decide, so it needs a policy and a manifest");

  // The page sets defaults and `postern test` does not, so they are written out where a policy relies on them.
  const [resources, old] = [await withDefaults(files.resources, admission), await withDefaults(files.old, admission)];
  const defaulted = await testOf(given, { ...files, resources, old }, workbench);
  const test = equal(asWritten.results, defaulted.results) ? asWritten : defaulted;

  const failure = (await runKyvernoTest(test, workbench)).find(({ status }) => status !== "passed");
  if (failure) throw new Error(`the test would not pass: ${failure.name}: ${failure.message}`);
  return (
    `# Run it with: postern test --kubernetes-version ${kubernetesVersion}\n` +
    "# It tests the policies alone, without modes, exemptions or the API server's own steps.\n" +
    stringifyYaml(test)
  );
}

function filesOf(given: Case): Files {
  const objectsIn = (pane: Pane): KubeObject[] => manifestsIn(given, pane).map(({ object }) => object);
  const manifests = objectsIn("manifests");
  if (manifests.some(({ metadata }) => !metadata?.name)) throw new Error("a test needs a name for each manifest");
  return {
    policies: [...manifests.filter((each) => isRule(each) || each.kind === "Namespace"), ...objectsIn("policies")],
    resources: manifests.filter((each) => !isRule(each)),
    old: given.operation === "UPDATE" ? objectsIn("old") : [],
  };
}

async function testOf(given: Case, files: Files, workbench: Workbench): Promise<Test> {
  const { operation, user, groups } = given;
  const oldNames = new Set(files.old.map(nameOf));
  const { results, patched } = await recordResults({ ...HEADER, files }, workbench, (object) => ({
    operation,
    ...(oldNames.has(nameOf(object)) && { oldResources: "old" }),
    ...((user || groups) && { userInfo: userOf(given) }),
  }));
  const filled = Object.entries({ ...files, patched }).filter(([, objects]) => objects.length > 0);
  return { ...HEADER, results, files: Object.fromEntries(filled) };
}

function withDefaults(objects: readonly KubeObject[], admission: Admission): Promise<KubeObject[]> {
  return Promise.all(
    objects.map(async (object) => {
      const write = await admission.begin({ object });
      return "allowed" in write ? object : (write.object as KubeObject);
    }),
  );
}

function workbenchFor(kubernetesVersion: string): Workbench {
  const missing = (path: string): never => {
    throw new Error(`the playground has no file ${path}`);
  };
  const project = { kubernetesVersion };
  return { file: "", objects: missing, document: missing, placeOf: () => undefined, project, coverage: new Coverage() };
}
