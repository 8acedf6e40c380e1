import { expect, test } from "vitest";
import { newestPack } from "../../../schemas/newest.ts";
import { reviewOf } from "../../../src/testing/index.ts";
import { folderWith } from "../../support/cli.ts";
import { fakeApiServer, reply } from "../../support/fake-api-server.ts";
import { configMap } from "../../support/objects.ts";
import { serveIn } from "../../support/serve.ts";

const NEWEST = newestPack.kubernetesVersion;
const TELL =
  'export default { name: "tell", validate: ({ warn, kubernetesVersion }) => void warn(kubernetesVersion) };';

async function versionSeen(gitVersion: string | undefined, configOf, route = "/validate"): Promise<string> {
  const cluster = await fakeApiServer();
  cluster.intercept = ({ path }, response) => path === "/version" && gitVersion && reply(response, 200, { gitVersion });
  const kubeconfig = {
    "current-context": "a",
    contexts: [{ name: "a", context: { cluster: "a", user: "a" } }],
    clusters: [{ name: "a", cluster: { server: cluster.url } }],
    users: [{ name: "a", user: {} }],
  };
  const config = { version: 1, plugins: ["./tell.mjs"], ...configOf({ kubeconfig: "kubeconfig.json" }) };
  const { port } = await serveIn(
    folderWith({ "postern.yaml": config, "tell.mjs": TELL, "kubeconfig.json": kubeconfig }),
  );
  const answer = await fetch(`http://127.0.0.1:${port}${route}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(reviewOf(configMap())),
  });
  return (await answer.json()).response.warnings[0];
}

test.each([
  ["its cluster's version", "v1.32.4-gke.1", {}, "1.32"],
  ["the newest for a newer cluster", "v1.99.0", {}, NEWEST],
  ["the oldest for an older cluster", "v1.28.0", {}, "1.31"],
  ["the version that it is told", "v1.32.4", { kubernetesVersion: "1.35" }, "1.35"],
  ["the newest when the cluster does not say", undefined, {}, NEWEST],
])("serve takes %s", async (_, gitVersion, config, want) => {
  expect(await versionSeen(gitVersion, (reader) => ({ reader, ...config }))).toBe(want);
});

test("each of many clusters has its own", async () => {
  const configOf = (reader) => ({ allowAnonymous: true, clusters: { a: { reader } } });
  expect(await versionSeen("v1.33.0", configOf, "/clusters/a/validate")).toBe("1.33");
});
