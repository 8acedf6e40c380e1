import { loadPack, nearestVersion } from "../../../schemas/index.ts";
import type { Input } from "../../../src/judge/manifests/manifest.ts";
import { isObject } from "../../../src/kube/json.ts";
import { parseJson } from "../../../src/kube/json-text.ts";
import { messageOf } from "../../../src/kube/status.ts";
import { compilePack } from "../../../src/schema/compile/compile-pack.ts";
import type { OpenApiDocument } from "../../../src/schema/compile/served-kinds.ts";
import { fromSwagger, type SwaggerDocument } from "../../../src/schema/compile/swagger.ts";
import type { SchemaPack } from "../../../src/schema/pack.ts";
import { findFiles } from "../manifests/files.ts";

/** From JSON: OpenAPI v3, which has a document for each group version, or Swagger 2, which has one for all. */
export async function packFromFiles(version: string, paths: readonly string[], cwd: string): Promise<SchemaPack> {
  const known = await loadPack(nearestVersion(version));
  const inputs = findFiles(paths, cwd).filter(({ name, isInFolder }) => !isInFolder || /\.json$/i.test(name));
  const documents = inputs.map(readDocument);
  try {
    return compilePack(version, documents, known);
  } catch (cause) {
    throw new Error(`${paths.join(", ")}: ${messageOf(cause)}`, { cause });
  }
}

function readDocument(input: Input): OpenApiDocument {
  try {
    const document = parseJson([...input.read()].join(""));
    if (isObject(document) && String(document.openapi).startsWith("3.")) return document as OpenApiDocument;
    if (isObject(document) && document.swagger === "2.0") return fromSwagger(document as SwaggerDocument);
    throw new Error("expected OpenAPI v3 or Swagger 2, as `kubectl get --raw /openapi/v3/api/v1` prints it");
  } catch (cause) {
    throw new Error(`${input.name}: ${messageOf(cause)}`, { cause });
  }
}
