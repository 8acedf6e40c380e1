import { readFileSync } from "node:fs";
import { createAdmission, createApp } from "postern";
import { admitThrough } from "postern/testing";
import { expect, test } from "vitest";
import { parseAllDocuments } from "yaml";
import teamLabel from "./team-label.ts";

const policy = parseAllDocuments(readFileSync("policy.yaml", "utf8")).map((document) => document.toJS());
const shop = {
  apiVersion: "v1",
  kind: "Namespace",
  metadata: { name: "shop", labels: { tier: "production", team: "retail" } },
};
const admission = await createAdmission({ resources: [...policy, shop], plugins: [teamLabel] });

function deployment(namespace: string, spec = {}) {
  const labels = { app: "web" };
  const template = { metadata: { labels }, spec: { containers: [{ name: "web", image: "images.example/web:1" }] } };
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name: "web", namespace },
    spec: { selector: { matchLabels: labels }, template, ...spec },
  };
}

test("the policy sees the server's default of one replica", async () => {
  expect(await admission.admit({ object: deployment("shop") })).toBeDenied({ message: "at least 2 replicas" });
});

test("other namespaces may run one", async () => {
  expect(await admission.admit({ object: deployment("sandbox") })).toBeAdmitted();
});

test("the server's own rules hold too", async () => {
  const oldObject = deployment("sandbox");
  const object = deployment("sandbox", { selector: { matchExpressions: [{ key: "app", operator: "Exists" }] } });
  expect(await admission.admit({ operation: "UPDATE", object, oldObject })).toBeDenied({ field: "spec.selector" });
});

test("as a webhook, the plugin adds the team", async () => {
  const result = await admitThrough(createApp(admission), { object: deployment("shop", { replicas: 2 }) });
  expect(result).toMatchObject({ object: { metadata: { labels: { team: "retail" } } } });
});
