// Prints the heap as requests pass through Postern or, given an OpenAPI file, through a handler that only keeps that.
import { readFileSync } from "node:fs";
import { Hono } from "hono";
import { heapMb } from "../measure.ts";
import { OWN_POLICIES, pod, policiesIn, post, reviewOf } from "../workload.ts";

const CHECKPOINTS = [10_000, 50_000, 100_000, 200_000, 300_000, 400_000, 500_000];
const ROUTES = ["/mutate", "/validate", "/admit"];
const KINDS = ["Pod", "ConfigMap", "Service", "Secret"];

async function postern() {
  const { createAdmission, createApp, definePlugin } = await import("postern");
  const stamp = definePlugin({
    name: "stamp",
    mutate: ({ object, request }) => ((object.metadata.labels ??= {}).stamp = request.name),
  });
  return createApp(await createAdmission({ resources: policiesIn(OWN_POLICIES), plugins: [stamp] }));
}

function baseline(openApiFile: string) {
  const documents = JSON.parse(readFileSync(openApiFile, "utf8"));
  return new Hono().post("/*", async (c) => c.json({ allowed: Boolean(await c.req.json()), known: documents.length }));
}

/** No name, namespace or label comes twice, and every fifth kind is new too. */
function requestNumber(n: number): Request {
  const kind = KINDS[n % 5] ?? `Novel${n}`;
  const { metadata, spec } = pod(1);
  const labels = { ...metadata.labels, [`key-${n}`]: `value-${n}` };
  const object = {
    apiVersion: "v1",
    kind,
    metadata: { ...metadata, name: `name-${n}`, namespace: `space-${n}`, labels },
    ...(kind === "Pod" && { spec }),
  };
  const route = ROUTES[n % 3];
  return post(route, route === "/admit" ? { object } : reviewOf(object, String(n)));
}

// Node loads its fetch classes on first use. They belong to neither side.
await requestNumber(0).text();
const empty = heapMb();
const app = process.argv[2] ? baseline(process.argv[2]) : await postern();
const points: [requests: number, mb: number][] = [];
let sent = 0;
for (const checkpoint of CHECKPOINTS) {
  for (; sent < checkpoint; sent++) {
    const response = await app.fetch(requestNumber(sent));
    const text = await response.text();
    if (!response.ok) throw new Error(`request ${sent} got ${text}`);
  }
  // A turn of the event loop lets Node finalise the requests' streams.
  await new Promise(setImmediate);
  points.push([sent, heapMb() - empty]);
}
console.log(JSON.stringify(points));
