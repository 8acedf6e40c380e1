// The chart's scheduled audit, run as its CronJob runs it and under its own RBAC, against a real API server.
import { afterAll, expect, test } from "vitest";
import { REPORT_APIS } from "../../src/judge/audit/policy-reports.ts";
import { startApiServer } from "../support/api-server.ts";
import { renderChart } from "../support/chart.ts";
import { postern } from "../support/cli.ts";
import { OPEN, versionOf } from "../support/definitions.ts";
import { namespace, pod, resourceRule, validatingPolicy } from "../support/objects.ts";
import { until } from "../support/processes.ts";

const server = await startApiServer();
afterAll(server.stop);

const pinned = validatingPolicy("pinned", {
  match: { resourceRules: [resourceRule(["pods"], { apiGroups: [""] })] },
  validations: [{ expression: "object.spec.containers.all(c, c.image.contains('@'))", message: "pin it" }],
});

function definitionsOf({ apiVersion, kind }) {
  const [group, version] = apiVersion.split("/");
  return [kind, `Cluster${kind}`].map((name) => {
    const plural = `${name.toLowerCase()}s`;
    return {
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: `${plural}.${group}` },
      spec: {
        group,
        names: { kind: name, plural },
        scope: name === kind ? "Namespaced" : "Cluster",
        versions: [versionOf(version, OPEN, { storage: true })],
      },
    };
  });
}

test("the chart has no audit unless it is asked for", async () => {
  expect((await renderChart({})).filter(({ metadata }) => metadata.name.endsWith("-audit"))).toEqual([]);
});

test.each(Object.entries(REPORT_APIS))("it stores %s reports, and removes one that is stale", async (reports, api) => {
  const audit = (await renderChart({ audit: { enabled: true, reports } })).filter(
    ({ metadata }) => metadata.name === "postern-audit",
  );
  const deployment = {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name: "web", namespace: "shop" },
    spec: { selector: { matchLabels: { a: "b" } }, template: { metadata: { labels: { a: "b" } }, spec: pod().spec } },
  };
  await server.apply(
    ...definitionsOf(api),
    ...["postern", "shop", "lab"].map((name) => namespace(name)),
    ...audit,
    deployment,
    pod({}, { namespace: "lab" }),
  );
  const asAudit = ["--as=system:serviceaccount:postern:postern-audit"];
  await until("the role", () =>
    server.kubectl(["auth", "can-i", "patch", `${api.kind.toLowerCase()}s/postern`, ...asAudit]),
  );
  await expect(server.kubectl(["get", "secrets", ...asAudit])).rejects.toThrow("forbidden");

  const token = (await server.kubectl(["create", "token", "postern-audit", "--namespace=postern"])).trim();
  const { args } = audit.find(({ kind }) => kind === "CronJob").spec.jobTemplate.spec.template.spec.containers[0];
  const files = {
    "postern.yaml": { version: 1, resources: ["rules.json"] },
    "rules.json": { apiVersion: "v1", kind: "List", items: pinned },
  };
  async function auditAndList() {
    const local = args.map((argument) => argument.replace("/etc/postern/config/", ""));
    const { code, stdout, stderr } = await postern([...local, `--kubeconfig=${server.writeKubeconfig({ token })}`], {
      files,
    });
    expect(code, stdout + stderr).toBe(0);
    const { body } = await server.request("GET", `/apis/${api.apiVersion}/${api.kind.toLowerCase()}s`);
    return body.items.map(({ metadata, summary, results }) => [metadata.namespace, summary.fail, results[0].message]);
  }

  expect(await auditAndList()).toEqual([
    ["lab", 1, "pin it"],
    // The audit's own CronJob.
    ["postern", 1, expect.stringContaining("pin it")],
    ["shop", 1, expect.stringContaining("pin it")],
  ]);
  await server.kubectl(["delete", "pod", "web", "--namespace=lab"]);
  expect((await auditAndList()).map(([name]) => name)).toEqual(["postern", "shop"]);
});
