import { expect, onTestFinished, test } from "vitest";
import { watchReader } from "../../src/cluster/watch-reader.ts";
import { createAdmission } from "../../src/index.ts";
import { configMap, fakeApiServer } from "../support/fake-api-server.ts";
import { namespace, validatingPolicy } from "../support/objects.ts";
import { until } from "../support/processes.ts";

const param = configMap("limits", { open: "no" }, "rules");
param.metadata.labels = { role: "limits" };

test.each([
  { paramRef: { name: "limits" }, want: { fieldSelector: "metadata.name=limits" } },
  { paramRef: { selector: { matchLabels: { role: "limits" } } }, want: { labelSelector: "role in (limits)" } },
])("a binding watches only its $paramRef, and reads that from the cache", async ({ paramRef, want }) => {
  const server = await fakeApiServer(param, namespace("default"));
  const resources = validatingPolicy(
    "a",
    { paramKind: { apiVersion: "v1", kind: "ConfigMap" }, validations: [{ expression: "params.data.open == 'no'" }] },
    { paramRef: { ...paramRef, namespace: "rules", parameterNotFoundAction: "Deny" } },
  );
  const admission = await createAdmission({ resources, cluster: watchReader(server) });
  onTestFinished(admission.close);
  await until("the watch", () => server.watches().length > 0);

  expect((await admission.admit({ object: configMap("any") })).allowed).toBe(true);

  const asked = { path: "/api/v1/namespaces/rules/configmaps", query: want };
  expect(server.calls.filter(({ path }) => path.includes("configmaps"))).toMatchObject([asked, asked]);
});
