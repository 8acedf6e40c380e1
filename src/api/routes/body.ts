import { lazy } from "../../kube/awaitable.ts";
import { MAX_DEPTH, nestsTooDeep } from "../../kube/json.ts";
import { spellingOf } from "../../kube/json-spelling.ts";
import { parseJson } from "../../kube/json-text.ts";
import { messageOf } from "../../kube/status.ts";
import { dottedPath } from "../../schema/decode/findings.ts";
import type { KindSchema, Schemas } from "../../schema/schemas.ts";
import { splitDocuments } from "../../yaml/documents.ts";
import { refusal, unclassified } from "../errors.ts";
import { type Body, PATCH_TYPES, type Target } from "../request.ts";

const MOST_BYTES = 3 * 1024 * 1024;
const JSON_TYPE = "application/json";
const YAML = "application/yaml";
const PROTOBUF = "application/vnd.kubernetes.protobuf";
const OF_OBJECTS = [JSON_TYPE, YAML, PROTOBUF];
const OF_PATCHES: string[] = Object.values(PATCH_TYPES);
const CONNECTIONS = ["attach", "exec", "portforward", "proxy"];
const NO_BODY: Body = { mediaType: JSON_TYPE, value: undefined };

const utf8 = new TextDecoder();
const loadProtobuf = lazy(() => import("../../schema/protobuf/decode.ts"));
const loadYaml = lazy(() => import("../../yaml/yaml.ts"));

export async function readBody(request: Request, target: Target, kind: KindSchema, schemas: Schemas): Promise<Body> {
  const { verb, subresource } = target;
  if (request.method === "GET" || request.method === "HEAD" || CONNECTIONS.includes(subresource)) return NO_BODY;
  const bytes = await readBytes(request);
  const isDeletion = verb.startsWith("delete");
  if (isDeletion && bytes.length === 0) return NO_BODY;

  const mediaType = request.headers.get("content-type")?.split(";")[0]?.trim().toLowerCase() || JSON_TYPE;
  const known = verb === "patch" ? OF_PATCHES : OF_OBJECTS;
  // A custom resource has neither merge keys nor field numbers.
  const accepted =
    kind.custom && !isDeletion ? known.filter((type) => type !== PATCH_TYPES.strategic && type !== PROTOBUF) : known;
  if (!accepted.includes(mediaType))
    throw refusal(415, `expected the Content-Type to be one of ${accepted.join(", ")}`);
  try {
    return { mediaType, ...(await parse(bytes, mediaType, schemas)) };
  } catch (error) {
    const fault = `the body cannot be read: ${messageOf(error)}`;
    throw isDeletion ? unclassified(fault) : refusal(400, fault);
  }
}

async function parse(bytes: Uint8Array, mediaType: string, schemas: Schemas): Promise<Omit<Body, "mediaType">> {
  if (mediaType === PROTOBUF) return { value: (await loadProtobuf()).decodeProtobuf(bytes, schemas) };
  const text = utf8.decode(bytes);
  if (mediaType !== YAML && mediaType !== PATCH_TYPES.apply) return fromJson(text);
  try {
    // Most clients apply JSON, and so need no YAML parser. As YAML, a repeated key has only its last value.
    if (text.startsWith('{"')) return { ...fromJson(text), unabridged: undefined };
  } catch {}

  const { parseDocument } = await loadYaml();
  const duplicates: string[] = [];
  for (const document of splitDocuments([text])) {
    const value = parseDocument(document, (key) => duplicates.push(key));
    if (value !== null) return { value, duplicates };
  }
  return { value: undefined };
}

function fromJson(text: string): Omit<Body, "mediaType"> {
  const value = parseJson(text);
  if (nestsTooDeep(value)) throw new Error(`it nests more than ${MAX_DEPTH} levels deep`);
  const { duplicates, fractions, unabridged } = spellingOf(text, value);
  return { value, duplicates: duplicates.map(dottedPath), fractions, unabridged };
}

async function readBytes(request: Request): Promise<Uint8Array> {
  const declared = request.headers.get("content-length");
  // The runtime's own reader is much the faster, and a server holds a body to its declared length.
  const chunks =
    declared !== null && Number(declared) <= MOST_BYTES
      ? [new Uint8Array(await request.arrayBuffer())]
      : await readChunks(request);
  const size = chunks.reduce((sum, { length }) => sum + length, 0);
  if (size > MOST_BYTES) throw refusal(413, `the body is larger than the limit of ${MOST_BYTES} bytes`);
  return chunks.length === 1 ? (chunks[0] as Uint8Array) : new Uint8Array(await new Blob(chunks).arrayBuffer());
}

/** Stops one chunk past the limit. */
async function readChunks({ body }: Request): Promise<Uint8Array<ArrayBuffer>[]> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  const reader = body?.getReader();
  for (let size = 0; reader && size <= MOST_BYTES; ) {
    const { done, value } = await reader.read();
    if (done) break;
    chunks.push(value);
    size += value.length;
  }
  // Cancelling would reset the connection before the client has the answer.
  reader?.releaseLock();
  return chunks;
}
