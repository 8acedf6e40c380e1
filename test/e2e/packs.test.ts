import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { packFromCluster } from "../../adapters/cli/schemas/from-cluster.ts";
import { connect } from "../../adapters/node/connect.ts";
import { loadPack } from "../../schemas/index.ts";
import { send, sendJson } from "../../src/cluster/connection.ts";
import { createSchemas } from "../../src/schema/catalog.ts";
import { packText } from "../../src/schema/compile/pack-text.ts";
import { decodeProtobuf } from "../../src/schema/protobuf/decode.ts";
import { nodesOf } from "../../src/schema/unpack.ts";
import { type ApiServer, startApiServer } from "../support/api-server.ts";
import { definitionOf, INTEGER, listOf, struct, TEXT } from "../support/definitions.ts";
import { pod } from "../support/objects.ts";
import { KUBERNETES_RELEASES, type Minor } from "../support/programs.ts";

const EVERY_API = ["--runtime-config=api/all=true", "--feature-gates=AllAlpha=true,AllBeta=true"];

// The shipped packs come from Go's source, so a server is a second witness.
describe.each(Object.keys(KUBERNETES_RELEASES) as Minor[])("the pack for %s", (version) => {
  let server: ApiServer;
  beforeAll(async () => {
    server = await startApiServer({ version, flags: EVERY_API });
  }, 240_000);
  afterAll(() => server?.stop());

  test("says what a real server's OpenAPI and discovery say", async () => {
    const compiled = await packFromCluster(await connect({ kubeconfig: server.kubeconfig }), expect.fail);
    const text = (pack) =>
      packText({ ...pack, nodes: nodesOf(pack), kinds: pack.kinds.map(({ offByDefault: _, ...kind }) => kind) });
    expect(text(compiled)).toBe(text(await loadPack(version)));

    for (const kind of createSchemas(compiled).all()) {
      const { group, apiVersion, resource, singular, shortNames, categories, servedByDefault } = kind;
      if (!servedByDefault) continue;
      const { body } = await server.request("GET", `/${group ? "apis" : "api"}/${apiVersion}`);
      const listed = { shortNames: [], categories: [], ...body.resources.find(({ name }) => name === resource) };
      expect(listed).toMatchObject({ singularName: singular, shortNames, categories });
      if (!kind.verbs.includes("list")) continue;
      const { headers } = await server.request("GET", `/${group ? "apis" : "api"}/${apiVersion}/${resource}?limit=1`);
      expect(/deprecated in v1\.(\d+)/.exec(String(headers.warning))?.[1]).toBe(kind.deprecation?.since.toString());
    }
  });

  const spec = struct({
    size: { ...INTEGER, maximum: 5, default: 1 },
    tags: listOf({ ...TEXT, enum: ["a"] }),
    labels: { type: "object", additionalProperties: TEXT },
  });
  test.each([
    ["/api/v1/namespaces/default/pods", pod()],
    ["/apis/apiextensions.k8s.io/v1/customresourcedefinitions", definitionOf(struct({ spec }))],
  ])("reads the protobuf of %s as the server's JSON", async (path, object) => {
    const connection = await connect({ kubeconfig: server.kubeconfig });
    const call = { method: "POST", path, query: { dryRun: "All" }, body: object } as const;
    const headers = { accept: "application/vnd.kubernetes.protobuf" };
    const bytes = await send(connection, { ...call, headers }, (response) => response.arrayBuffer());
    const decoded = decodeProtobuf(new Uint8Array(bytes), createSchemas(await loadPack(version)));
    const settled = (answer) =>
      JSON.parse(JSON.stringify(answer), (key, value) => (/^(uid|time|\w+Timestamp)$/.test(key) ? 0 : value));
    expect(settled(decoded)).toEqual(settled(await sendJson(connection, call)));
  });
});
