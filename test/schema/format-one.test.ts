import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createWorker, serverSteps } from "../../adapters/worker/index.ts";
import { createAdmission } from "../../src/admission.ts";
import { createSchemas } from "../../src/schema/catalog.ts";
import { widget } from "../support/definitions.ts";

// Release 0.1.0 compiled this, from Deployments, the policy group and one CRD.
const text = readFileSync(new URL("fixtures/format-1.json", import.meta.url), "utf8");
const schemas = JSON.parse(text);
const at = (kind, path: string) => path.split(".").reduce((node, name) => node.properties.get(name), kind.root);

const labels = { app: "web" };
const deployment = {
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "web" },
  spec: {
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec: { containers: [{ name: "web", image: "web:1", imagee: "" }] } },
  },
};

test("it gives the answer of today's pack, and is left as it was", async () => {
  const answer = async (options) => {
    const admission = await createAdmission({ ...options, now: () => new Date(0), random: () => 0.5 });
    return admission.admit({ object: deployment });
  };
  expect(await answer({ schemas })).toEqual(await answer({ kubernetesVersion: "1.34" }));
  expect(schemas).toEqual(JSON.parse(text));
});

test("its CRDs are kept", async () => {
  const result: any = await (await createAdmission({ schemas })).admit({ object: widget({ spec: 6 }) });
  expect(result.status.message).toContain("expected at most 5");
});

test("it gains patch strategies, and the kinds of subresources", () => {
  const deployments = createSchemas(schemas).find("apps/v1", "Deployment");
  const budgets = createSchemas(schemas).find("policy/v1", "PodDisruptionBudget");
  expect(at(deployments, "spec.strategy").retainsKeys).toBe(true);
  expect(at(deployments, "spec.template.spec.volumes").retainsKeys).toBe(true);
  expect(at(budgets, "spec.selector").replacesOnPatch).toBe(true);
  expect(at(deployments, "spec.selector").replacesOnPatch).toBe(false);
  expect(deployments.subResourceKinds.map(({ kind }) => kind)).toEqual(["Scale", "Deployment"]);
});

test("it opens inside a bundle that release 0.1.0 wrote", async () => {
  const profiles = [{ pack: 0, resources: [], plugins: [] }];
  const contents = {
    packs: [schemas],
    resources: [],
    profiles,
    clusters: [{ profile: 0 }],
    allowAnonymous: true,
    server: {},
  };
  const worker = createWorker({ format: 1, modules: [], contents: JSON.stringify(contents), serverSteps });
  const request = new Request("https://worker.example/admit", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ object: deployment }),
  });
  expect(await (await worker.fetch(request)).json()).toMatchObject({
    allowed: true,
    object: { spec: { replicas: 1 } },
  });
});
