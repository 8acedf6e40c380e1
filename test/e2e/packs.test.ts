import { describe, expect, test } from "vitest";
import { packFromCluster } from "../../adapters/cli/schemas/from-cluster.ts";
import { connect } from "../../adapters/node/connect.ts";
import { loadPack } from "../../schemas/index.ts";
import { sendJson } from "../../src/cluster/connection.ts";
import { createSchemas } from "../../src/schema/catalog.ts";
import { packText } from "../../src/schema/compile/pack-text.ts";
import { startApiServer } from "../support/api-server.ts";
import { KUBERNETES_RELEASES, type Minor } from "../support/programs.ts";

const EVERY_API = ["--runtime-config=api/all=true", "--feature-gates=AllAlpha=true,AllBeta=true"];

describe.each(Object.keys(KUBERNETES_RELEASES) as Minor[])(
  "the pack for %s, which comes from Go's source",
  (version) => {
    test("says what a real server's OpenAPI and discovery say", async () => {
      const shipped = await loadPack(version);
      const server = await startApiServer({ version, flags: EVERY_API });
      try {
        const connection = await connect({ kubeconfig: server.kubeconfig });
        const compiled = await packFromCluster(connection, (message) => expect.fail(message));
        const text = (pack) => packText({ ...pack, kinds: pack.kinds.map(({ offByDefault: _, ...kind }) => kind) });
        expect(text(compiled)).toBe(text(shipped));

        const served = createSchemas(compiled)
          .all()
          .filter(({ servedByDefault }) => servedByDefault);
        for (const { group, apiVersion, resource, singular, shortNames, categories } of served) {
          const { resources } = await sendJson<any>(connection, { path: `/${group ? "apis" : "api"}/${apiVersion}` });
          const listed = { shortNames: [], categories: [], ...resources.find(({ name }) => name === resource) };
          expect(listed).toMatchObject({ singularName: singular, shortNames, categories });
        }
      } finally {
        await server.stop();
      }
    }, 240_000);
  },
);
