import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { connect } from "../../adapters/node/connect.ts";
import { watchReader } from "../../src/cluster/watch-reader.ts";
import { createAdmission, createApp } from "../../src/index.ts";
import { SCENARIOS, SHARED, summary } from "../plugins/policy/scenarios.ts";
import { startApiServer } from "../support/api-server.ts";
import { configMap, resourceRule, validatingPolicy } from "../support/objects.ts";
import { until } from "../support/processes.ts";
import { serveWebhook } from "../support/webhook.ts";

const PATHS = {
  ConfigMap: "/api/v1/namespaces/$/configmaps",
  Pod: "/api/v1/namespaces/$/pods",
  HorizontalPodAutoscaler: "/apis/autoscaling/v1/namespaces/$/horizontalpodautoscalers",
};
const policies = SCENARIOS.flatMap(({ resources }) => resources);
let server;

async function dryRun(object, headers = {}) {
  const path = PATHS[object.kind].replace("$", object.metadata.namespace ?? "default");
  const answer = await server.request("POST", `${path}?dryRun=All`, object, headers);
  const warnings = answer.headers.warning?.match(/299 - /g) ?? [];
  return { allowed: answer.status === 201, object: answer.body, status: answer.body, warnings };
}

beforeAll(async () => {
  server = await startApiServer();
  await server.apply(...SHARED);
});
afterAll(() => server?.stop());

describe("with Postern as its webhook", () => {
  let webhook;
  let admission;

  beforeAll(async () => {
    const guarded = validatingPolicy("guarded", {
      match: { objectSelector: { matchLabels: { guarded: "yes" } } },
      validations: [
        { expression: "authorizer.group('').resource('nodes').check('delete').allowed()", message: "admins only" },
      ],
    });
    admission = await createAdmission({
      kubernetesVersion: "1.34",
      resources: [...policies, ...guarded],
      cluster: watchReader(await connect({ kubeconfig: server.kubeconfig })),
    });
    webhook = await serveWebhook(server, createApp(admission), [resourceRule(["*"], { scope: "Namespaced" })]);
  });
  afterAll(async () => {
    await webhook?.close();
    await admission?.close();
  });

  test.each(SCENARIOS.filter((each) => !each.needsServerSteps))("$name", async ({ object, want }) => {
    expect(summary(await dryRun(object), want)).toEqual(want);
  });

  test("`authorizer` asks the cluster", async () => {
    await server.kubectl(["create", "role", "writer", "--verb=create", "--resource=configmaps"]);
    await server.kubectl(["create", "rolebinding", "writer", "--role=writer", "--user=dev"]);
    const object = configMap({}, { labels: { guarded: "yes" } });
    expect((await dryRun(object)).allowed).toBe(true);
    await until("the refusal", async () =>
      (await dryRun(object, { "impersonate-user": "dev" })).status.message.includes("admins only"),
    );
  });
});

describe("running the same policies itself", () => {
  beforeAll(async () => {
    await server.apply(...policies);
    // It reloads its policies once a second. The last scenario's come last.
    await until("the policies", async () => (await dryRun(SCENARIOS.at(-1).object)).warnings.length);
    await until("the mutating ones", async () => (await dryRun(SCENARIOS.at(-2).object)).allowed);
  });

  test.each(SCENARIOS)("$name", async ({ object, want }) => {
    expect(summary(await dryRun(object), want)).toEqual(want);
  });
});
