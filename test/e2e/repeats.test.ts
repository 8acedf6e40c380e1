// JSON that gives a key twice, on a real API server and on Postern's.
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { createApiServer } from "../../src/api/index.ts";
import { startApiServer } from "../support/api-server.ts";

const TEMPLATES = "/api/v1/namespaces/default/podtemplates?dryRun=All";
const FIELDS = [
  '"hostNetwork":true',
  '"hostNetwork":null',
  '"hostname":"a"',
  '"hostname":null',
  '"enableServiceLinks":false',
  '"enableServiceLinks":null',
  '"nodeSelector":{"a":"1"}',
  '"nodeSelector":{"b":"2"}',
  '"nodeSelector":null',
  '"securityContext":{"runAsUser":1}',
  '"securityContext":{"runAsGroup":2}',
  '"securityContext":null',
  '"containers":[{"args":["1","2"],"resources":{"limits":{"cpu":"1"}}}]',
  '"containers":[{"image":"b","args":["3"],"resources":{"limits":{"memory":"1Gi"}}}]',
  '"containers":[{"name":null,"resources":null}]',
];

const server = await startApiServer();
const api = await createApiServer({ kubernetesVersion: "1.34" });
afterAll(() => Promise.all([server.stop(), api.close()]));

test("a repeated field of a built-in kind is read over its earlier value", async () => {
  const spec = fc.array(fc.constantFrom(...FIELDS), { maxLength: 5 }).map((fields) => `"spec":{${fields}}`);
  const specs = fc.array(fc.oneof(spec, fc.constant('"spec":null')), { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(specs, async (later) => {
    const body = `{"metadata":{"name":"a"},"template":{"spec":{"containers":[{"name":"a","image":"a"}]},${later}}}`;

    const theirs = await server.request("POST", TEMPLATES, body);
    const ours = await api.fetch(`https://cluster.example${TEMPLATES}`, {
      method: "POST",
      body,
      headers: { "content-type": "application/json" },
    });

    expect([ours.status, theirs.status]).toEqual([201, 201]);
    expect((await ours.json()).template).toEqual(theirs.body.template);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
