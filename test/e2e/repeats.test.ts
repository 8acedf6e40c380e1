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
  '"containers":[null]',
  '"containers":[{"args":[null,"4"]}]',
];

const server = await startApiServer();
const api = await createApiServer({ kubernetesVersion: "1.34" });
afterAll(() => Promise.all([server.stop(), api.close()]));

test.each([
  ["a port's name and then null", 422, '"containers":[{"livenessProbe":{"tcpSocket":{"port":"http","port":null}}}]'],
  ["a port's number and then null", 201, '"containers":[{"livenessProbe":{"tcpSocket":{"port":80,"port":null}}}]'],
  ["two lists of containers, as YAML", 422, '"containers":[{"image":"b"}]', "application/yaml"],
])("%s gets %i", async (_name, code, later, type = "application/json") => {
  const body = `{"metadata":{"name":"a"},"template":{"spec":{"containers":[{"name":"a","image":"a"}],${later}}}}`;
  const headers = { "content-type": type };

  const theirs = await server.request("POST", TEMPLATES, body, headers);
  const ours = await api.fetch(`https://cluster.example${TEMPLATES}`, { method: "POST", body, headers });

  expect([ours.status, theirs.status]).toEqual([code, code]);
});

test("a deletion keeps a precondition that a repeat leaves out", async () => {
  const path = "/api/v1/namespaces/kube-node-lease";
  const body = '{"dryRun":["All"],"preconditions":{"uid":"another"},"preconditions":{}}';

  const theirs = await server.request("DELETE", path, body);
  const headers = { "content-type": "application/json" };
  const ours = await api.fetch(`https://cluster.example${path}`, { method: "DELETE", body, headers });

  expect([ours.status, theirs.status]).toEqual([409, 409]);
});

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
