import { readFileSync } from "node:fs";
import { connect as connectHttp2 } from "node:http2";
import { json } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { connect } from "../../adapters/node/connect.ts";
import { serve } from "../../adapters/node/serve.ts";
import { watchReader } from "../../src/cluster/watch-reader.ts";
import { createAdmission, createApp } from "../../src/index.ts";
import { clusterApi, configPolicy, fluid, koordinator } from "../../src/plugins/index.ts";
import { parseYamlDocuments } from "../../src/yaml/yaml.ts";
import { dataset, FLUID, reader, SERVERFUL } from "../plugins/fluid/cluster.ts";
import { startApiServer } from "../support/api-server.ts";
import { makeCertificate } from "../support/certificates.ts";
import { until } from "../support/processes.ts";
import { startWatchProxy } from "../support/watch-proxy.ts";
import { registerWebhook } from "../support/webhook.ts";

const USAGE = "fluid.io/datasets-in-use";
const DATASETS = `/apis/${FLUID}/namespaces/default/datasets`;

const example = (name, file) =>
  parseYamlDocuments(
    readFileSync(new URL(`../../examples/integrations/${name}/${file}.yaml`, import.meta.url), "utf8"),
  );

let server, proxy, cluster, admission, webhook;

beforeAll(async () => {
  server = await startApiServer();
  await server.apply(
    ...["koordinator", "fluid", "cluster-api", "config-policy"].flatMap((name) => example(name, "crds")),
  );
  await server.apply(...example("koordinator", "cluster"), ...example("fluid", "cluster"));

  proxy = await startWatchProxy(server);
  cluster = watchReader(await connect({ kubeconfig: proxy.kubeconfig }));
  admission = await createAdmission({
    kubernetesVersion: "1.34",
    cluster,
    plugins: [koordinator(), fluid(), clusterApi(), configPolicy()],
  });
  await until("the caches", () => admission.ready());

  const { ca, ...tls } = await makeCertificate();
  webhook = await serve(createApp(admission), { host: "127.0.0.1", port: 0, tls });
  const rules = [
    {
      apiGroups: ["*"],
      apiVersions: ["*"],
      operations: ["CREATE", "UPDATE"],
      resources: ["pods", "devmachinetemplates", "configurationpolicies"],
    },
  ];
  await registerWebhook(server, { url: `https://127.0.0.1:${webhook.port}`, ca, rules });
});

afterAll(async () => {
  await admission?.close();
  proxy?.close();
  await server?.stop();
  await webhook?.close();
});

function collectionOf({ apiVersion, kind }) {
  const plural = `${kind.toLowerCase().replace(/y$/, "ie")}s`;
  return `/${apiVersion === "v1" ? "api" : "apis"}/${apiVersion}/namespaces/default/${plural}`;
}

const create = (object) => server.request("POST", collectionOf(object), object);
const refusal = (status, text) => ({ status, body: { message: expect.stringContaining(text) } });

describe("Koordinator", () => {
  const [latencySensitive, requestsOnly, limitOnly] = example("koordinator", "admitted");
  const batchMemory = { "kubernetes.io/batch-memory": "1Gi" };

  test.each([
    {
      name: "an LS pod under its memory limit",
      pod: latencySensitive,
      priority: 9000,
      resources: latencySensitive.spec.containers[0].resources,
    },
    {
      name: "requests alone",
      pod: requestsOnly,
      priority: 5000,
      resources: { requests: { "kubernetes.io/batch-cpu": "1500", "kubernetes.io/batch-memory": "2Gi" } },
    },
    {
      name: "a limit alone",
      pod: limitOnly,
      priority: 5000,
      resources: { limits: batchMemory, requests: batchMemory },
    },
  ])("stores $name", async ({ pod, priority, resources }) => {
    const { status, body } = await create(pod);
    expect({ status, priority: body.spec?.priority }).toEqual({ status: 201, priority });
    expect(body.spec.containers[0].resources).toEqual(resources);
  });

  test("refuses an LSR pod with part of a CPU", async () => {
    expect(await create(example("koordinator", "refused")[0])).toMatchObject(refusal(403, "whole CPUs"));
  });
});

describe("Cluster API", () => {
  const [stored] = example("cluster-api", "stored");
  const [{ spec }] = example("cluster-api", "refused");
  const immutable = refusal(422, "spec.template.spec");
  beforeAll(() => create(stored));

  test.each([
    { dryRun: false, annotated: false, want: immutable },
    { dryRun: false, annotated: true, want: immutable },
    { dryRun: true, annotated: false, want: immutable },
    { dryRun: true, annotated: true, want: { status: 200, body: { spec } } },
  ])("a changed spec with dry run $dryRun and annotation $annotated", async ({ dryRun, annotated, want }) => {
    const path = `${collectionOf(stored)}/${stored.metadata.name}`;
    const annotations = annotated ? { "topology.cluster.x-k8s.io/dry-run": "" } : {};

    const answer = await server.request("PATCH", dryRun ? `${path}?dryRun=All` : path, {
      metadata: { annotations },
      spec,
    });

    expect(answer).toMatchObject(want);
    expect((await server.request("GET", path)).body.spec).toEqual(stored.spec);
  });
});

test("a ConfigurationPolicy is refused for a misspelt field, and stored without one", async () => {
  expect(await create(example("config-policy", "refused")[0])).toMatchObject(
    refusal(422, "objectDefinition.spec.replica:"),
  );
  expect(await create(example("config-policy", "admitted")[0])).toMatchObject({ status: 201 });
});

describe("Fluid", () => {
  const [, serverless, skipping] = example("fluid", "admitted");
  const cachedNames = () => {
    const list = cluster.list(`${FLUID}/Dataset`, "default");
    // A promise is a live read, made while the watch is broken.
    return Array.isArray(list) ? list.map(({ metadata }) => metadata.name) : void list.catch(() => {});
  };

  /** Shares one connection, as a Go client does. A thousand TLS handshakes would starve the webhook in this process. */
  function multiplexedCreate() {
    const session = connectHttp2(server.url, { ca: readFileSync(server.caFile) });
    onTestFinished(() => session.destroy());
    const headers = { ":method": "POST", authorization: `Bearer ${server.token}`, "content-type": "application/json" };
    return async (object) => {
      const call = session.request({ ...headers, ":path": collectionOf(object) });
      return { body: await json(call.end(JSON.stringify(object))) };
    };
  }

  async function createTriple(name, send = create) {
    const objects = dataset(name);
    await Promise.all([objects.dataset, objects.runtime, objects.claim].map(send));
    const pod = reader([name], SERVERFUL);
    pod.metadata.name = name;
    const { body } = await send(pod);
    return body.metadata?.annotations?.[USAGE] ?? body.message;
  }

  test("refuses an unbound Dataset, but admits and mutates with skip-precheck", async () => {
    expect(await create(example("fluid", "refused")[0])).toMatchObject(refusal(500, "is not bound"));
    expect(await create(skipping)).toMatchObject({
      status: 201,
      body: { metadata: { annotations: { [USAGE]: "videos" } }, spec: { affinity: { nodeAffinity: {} } } },
    });
  });

  test("stores a pod with its sidecar", async () => {
    const containers = [{ name: "fluid-fuse-0" }, { name: "app" }];
    expect(await create(serverless)).toMatchObject({ status: 201, body: { spec: { containers } } });
  });

  test("refuses none of 300 concurrent triples while the watch is held back", async () => {
    const names = Array.from({ length: 300 }, (_, index) => `burst-${index}`);
    proxy.hold();
    onTestFinished(proxy.release);

    const send = multiplexedCreate();
    expect(await Promise.all(names.map((name) => createTriple(name, send)))).toEqual(names);
    expect(cachedNames()).toEqual(["photos", "videos"]);
  });

  test("admits a pod whose Dataset the cache still shows as unbound", async () => {
    proxy.hold();
    onTestFinished(proxy.release);
    await server.request("PATCH", `${DATASETS}/videos`, { status: { phase: "Bound" } });

    expect(await create(example("fluid", "refused")[0])).toMatchObject({ status: 201 });
    expect(cluster.get(`${FLUID}/Dataset`, "videos", "default").status.phase).toBe("NotBound");
  });

  test("the cache follows the cluster again after the API server restarts", async () => {
    await server.restart();
    await until("Datasets to be served", async () => (await server.request("GET", DATASETS)).status === 200);
    await server.request("DELETE", `${DATASETS}/photos`);

    expect(await createTriple("after-restart")).toBe("after-restart");
    await until(
      "the cache to recover",
      () => cachedNames()?.includes("after-restart") && !cachedNames().includes("photos"),
    );
    const pod = reader(["photos"], SERVERFUL);
    expect(await create(pod)).toMatchObject(refusal(500, 'Dataset "photos", which does not exist'));
  });
});
