import { loadPack, nearestVersion } from "../../../schemas/index.ts";
import { hasCode } from "../../../src/cluster/api-error.ts";
import { ApiClient } from "../../../src/cluster/client.ts";
import { type Connection, sendJson } from "../../../src/cluster/connection.ts";
import { messageOf } from "../../../src/kube/status.ts";
import { compilePack, withDefinitions } from "../../../src/schema/compile/compile-pack.ts";
import type { OpenApiDocument } from "../../../src/schema/compile/served-kinds.ts";
import type { SchemaPack } from "../../../src/schema/pack.ts";

const GROUP_VERSION = /^(?:api|apis\/[\w.-]+)\/\w+$/;

/** Every kind that a cluster serves, with its CRDs. What can be done without is passed over with a warning. */
export async function packFromCluster(connection: Connection, warn: (message: string) => void): Promise<SchemaPack> {
  const { gitVersion } = await sendJson<{ gitVersion: string }>(connection, { path: "/version" });
  const { paths = {} } = await sendJson<{ paths?: object }>(connection, { path: "/openapi/v3" });
  const documents: OpenApiDocument[] = [];
  for (const path of Object.keys(paths).filter((name) => GROUP_VERSION.test(name))) {
    try {
      documents.push(await sendJson(connection, { path: `/openapi/v3/${path}` }));
    } catch (error) {
      // An aggregated API, such as the metrics server's, is often down.
      if (!hasCode(error, 503)) throw error;
      warn(`${path} is left out of the pack: ${messageOf(error)}`);
    }
  }
  const pack = compilePack(gitVersion, documents, await loadPack(nearestVersion(gitVersion)));
  return withDefinitions(pack, await listDefinitions(connection, warn));
}

async function listDefinitions(connection: Connection, warn: (message: string) => void): Promise<object[]> {
  const crds: object[] = [];
  try {
    const pages = new ApiClient(connection).pages("apiextensions.k8s.io/v1/CustomResourceDefinition", "");
    for await (const { objects } of pages) crds.push(...objects);
  } catch (error) {
    if (!hasCode(error, 403)) throw error;
    warn("you may not list CRDs, so theirs come from the OpenAPI, which lacks scale paths and limits on names");
  }
  return crds;
}
