import { expect, test } from "vitest";
import { ApiError } from "../../src/cluster/api-error.ts";
import { sendJson } from "../../src/cluster/connection.ts";
import { failure } from "../../src/kube/status.ts";
import { fakeApiServer, reply } from "../support/fake-api-server.ts";
import { freePorts } from "../support/processes.ts";

const path = "/api/v1";

/** A server that gives these answers first, and then its usual ones. */
async function answering(...answers) {
  const server = await fakeApiServer();
  server.intercept = (_, response) => answers.length > 0 && reply(response, ...answers.shift());
  return server;
}

test("sends the token, the query and an exact body, below the URL's own path", async () => {
  const server = await answering([200, {}]);
  const call = { method: "POST", path, query: { a: "x&y=z", b: undefined }, body: { big: 2n ** 60n } };

  await sendJson({ url: `${server.url}/clusters/one/`, token: "secret" }, call);

  expect(server.calls).toMatchObject([
    { path: "/clusters/one/api/v1", body: call.body, headers: { authorization: "Bearer secret" } },
  ]);
  expect(server.calls[0].query).toEqual({ a: "x&y=z" });
});

test.each([429, 503])("repeats a call that gets %i with Retry-After", async (code) => {
  const server = await answering([code, "later", { "retry-after": "0" }]);

  expect(await sendJson(server, { path })).toHaveProperty("resources");
  expect(server.calls).toHaveLength(2);
});

test.each([
  {
    name: "a wait past its deadline",
    answer: [429, "slow down", { "retry-after": "3600" }],
    calls: 1,
    says: "429: slow down",
  },
  { name: "endless throttling", answer: [429, "slow down", { "retry-after": "0" }], calls: 10, says: "429: slow down" },
  { name: "a failure without Retry-After", answer: [500, "broken\n"], calls: 1, says: "500: broken" },
  { name: "a refusal", answer: [403, failure(403, "no access")], calls: 1, says: "403: no access" },
  { name: "a fixed token's refusal", answer: [401, failure(401, "who?")], calls: 1, says: "401: who?" },
  { name: "a redirect", answer: [302, "moved", { location: path }], calls: 1, says: "302: moved" },
])("gives up on $name, and names the call", async ({ answer, calls, says }) => {
  const server = await answering(...Array(20).fill(answer));

  const error = await sendJson({ url: server.url, token: "t" }, { path }).catch((thrown) => thrown);

  expect(error).toBeInstanceOf(ApiError);
  expect(error.message).toBe(`GET /api/v1: the API server answered ${says}`);
  expect(server.calls).toHaveLength(calls);
});

test("renews a refused token, once", async () => {
  const server = await answering([401, ""], [401, ""]);
  const token = (renew) => (renew ? "new" : "old");

  await expect(sendJson({ url: server.url, token }, { path })).rejects.toThrow("401");
  expect(server.calls.map(({ headers }) => headers.authorization)).toEqual(["Bearer old", "Bearer new"]);
});

test.each([
  { name: "an answer that never starts", intercept: () => true },
  { name: "an answer that never ends", intercept: (_, response) => response.write("{") },
  { name: "a token that never comes", token: () => new Promise(() => {}) },
])("times out on $name", async ({ intercept = () => false, token }) => {
  const server = Object.assign(await fakeApiServer(), { intercept, token });

  await expect(sendJson(server, { path, timeoutMs: 50 })).rejects.toThrow(/^GET \/api\/v1 on .*timed out after 50 ms/);
});

test("says why a server cannot be reached", async () => {
  const [port] = await freePorts(1);

  await expect(sendJson({ url: `http://127.0.0.1:${port}` }, { path })).rejects.toThrow("ECONNREFUSED");
});

test.each([
  { name: "an answer that is not JSON", token: "t", says: "not JSON" },
  { name: "a token with a line break", token: "hunter2\nmore", says: "line break" },
])("reports $name without quoting it", async ({ token, says }) => {
  const { url } = await answering([200, "hunter2"]);

  const { message } = await sendJson({ url, token }, { path }).catch((thrown) => thrown);

  expect(message).toContain(says);
  expect(message).not.toContain("hunter2");
});
