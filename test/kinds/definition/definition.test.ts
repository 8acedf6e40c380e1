import { describe, expect, test } from "vitest";
import { createAdmission } from "../../../src/admission.ts";
import { definitionOf, INTEGER, mapOf, struct, TEXT, versionOf } from "../../support/definitions.ts";
import { writesOf } from "../support/writes.ts";

const SCHEMA = struct({ spec: struct({ size: INTEGER, labels: mapOf(TEXT) }) });
const crd = writesOf(definitionOf(SCHEMA, {}, "rows.example.com"));
const service = { name: "convert", namespace: "system" };
const webhook = (clientConfig, conversionReviewVersions = ["v1"]) => ({
  "spec.conversion": { strategy: "Webhook", webhook: { clientConfig, conversionReviewVersions } },
});

describe("names", () => {
  crd.admits(
    "the least CRD",
    {},
    {
      "spec.names": { kind: "Widget", listKind: "WidgetList", plural: "widgets", singular: "widget" },
      "spec.conversion": { strategy: "None" },
      "status.storedVersions": ["v1"],
    },
  );
  crd.refuses("a name of its own", { "metadata.name": "widgets" }, "metadata.name Invalid");
  crd.refuses("a group without a dot", { "metadata.name": "widgets.a", "spec.group": "a" }, "spec.group Invalid");
  crd.refuses("an unknown scope", { "spec.scope": "Global" }, "spec.scope NotSupported");
  crd.refuses("a list kind that is the kind", { "spec.names.listKind": "Widget" }, "spec.names.listKind Invalid");
  crd.refuses("an upper-case short name", { "spec.names.shortNames": ["W"] }, "spec.names.shortNames[0] Invalid");
  crd.refuses("preserveUnknownFields", { "spec.preserveUnknownFields": true }, "spec.preserveUnknownFields Invalid");

  const approval = "metadata.annotations[api-approved.kubernetes.io]";
  const reserved = crd.with({ "metadata.name": "widgets.a.k8s.io", "spec.group": "a.k8s.io" });
  reserved.refuses("Kubernetes' domain without approval", {}, `${approval} Required`);
  reserved.refuses("an approval that is no URL", { [approval]: "yes" }, `${approval} Invalid`);
  reserved.admits("Kubernetes' domain, marked unapproved", { [approval]: "unapproved, a trial" });
});

describe("a rule that is newer than the server", () => {
  const rules = "spec.versions[0].schema.openAPIV3Schema.x-kubernetes-validations";
  const reported = "spec.validation.openAPIV3Schema.x-kubernetes-validations[0]";
  const withVersions = { [rules]: [{ rule: "isSemver('1.2.3')" }] };
  crd.until(33).refuses("isSemver() too early", withVersions, `${reported}.rule Invalid`);
  crd.since(34).admits("isSemver()", withVersions);
  crd
    .until(34)
    .refuses(
      "sort() in a message",
      { [rules]: [{ rule: "true", messageExpression: "['b', 'a'].sort()[0]" }] },
      `${reported}.messageExpression Invalid`,
    );
});

describe("versions", () => {
  const first = crd.at("spec.versions[0]");
  const second = (schema, more?) => ({ "spec.versions[1]": versionOf("v2", schema, more) });
  crd.admits("two versions", second(SCHEMA));
  crd.refuses(
    "two stored versions",
    second(SCHEMA, { storage: true }),
    "spec.versions Invalid",
    "status.storedVersions Invalid",
  );
  crd.refuses("a fault in one version's schema", second({}), "spec.versions[1].schema.openAPIV3Schema.type Required");
  first.refuses("a version without a schema", { ".schema": undefined }, ".schema.openAPIV3Schema Required");
  first.refuses("a warning without deprecation", { ".deprecationWarning": "old" }, ".deprecationWarning Invalid");
  first.refuses(
    "scale paths outside their parts",
    { ".subresources.scale": { specReplicasPath: ".status.size" } },
    "spec.subresources.scale.specReplicasPath Invalid",
    "spec.subresources.scale.statusReplicasPath Required",
  );
  first.refuses(
    "a column of no known type",
    { ".additionalPrinterColumns": [{ name: "Size", type: "int", jsonPath: "spec" }] },
    "spec.additionalPrinterColumns[0].type Invalid",
    "spec.additionalPrinterColumns[0].JSONPath Invalid",
  );

  const selecting = (...paths) => ({ ".selectableFields": paths.map((jsonPath) => ({ jsonPath })) });
  first.since(32).admits("selectable scalars", selecting(".spec.size", ".spec.labels.a"));
  first
    .since(32)
    .refuses(
      "selectable fields that are unknown, objects or repeated",
      selecting(".spec.z", ".spec", ".spec.size", ".spec.size"),
      "spec.selectableFields[0].jsonPath Invalid",
      "spec.selectableFields[1].jsonPath Invalid",
      "spec.selectableFields[3].jsonPath Duplicate",
    );
});

describe("conversion", () => {
  crd.admits("a webhook with a placeholder for its CA", webhook({ service, caBundle: "Cg==" }), {
    "spec.conversion.webhook.clientConfig.service.port": 443,
  });
  crd.admits(
    "an empty webhook",
    { "spec.conversion": { strategy: "None", webhook: {} } },
    { "spec.conversion": { strategy: "None" } },
  );
  crd.refuses("a webhook without a client", webhook(undefined), "spec.conversion.webhookClientConfig Required");
  crd.refuses(
    "no known review version",
    webhook({ service }, ["v2"]),
    "spec.conversion.conversionReviewVersions Invalid",
  );
});

// Not rows: on a real server, a controller writes a new CRD's status at the same time as a row would.
describe("updates to an established CRD", async () => {
  const admission = await createAdmission();
  const { object: created }: any = await admission.admit({ object: definitionOf(SCHEMA) });
  const oldObject = {
    ...created,
    status: { ...created.status, conditions: [{ type: "Established", status: "True" }] },
  };
  const update = (change): Promise<any> =>
    admission.admit({
      operation: "UPDATE",
      oldObject,
      object: { ...oldObject, spec: { ...oldObject.spec, ...change } },
    });
  const stored = versionOf("v2", SCHEMA, { storage: true });

  test("records a new stored version", async () => {
    const { object } = await update({ versions: [versionOf("v1", SCHEMA, { storage: false }), stored] });
    expect(object).toMatchObject({ metadata: { generation: 2 }, status: { storedVersions: ["v1", "v2"] } });
  });

  test.each([
    ["dropping a stored version", { versions: [stored] }, "status.storedVersions[0]"],
    ["a new scope", { scope: "Cluster" }, "spec.scope"],
    [
      "a placeholder for a CA",
      { conversion: webhook({ service, caBundle: "Cg==" })["spec.conversion"] },
      "spec.conversion.webhookClientConfig.caBundle",
    ],
  ])("refuses %s", async (_, change, field) => {
    expect((await update(change)).status.details.causes).toMatchObject([{ field, reason: "FieldValueInvalid" }]);
  });
});
