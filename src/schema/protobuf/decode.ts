import { joinPath } from "../../kube/field-errors.ts";
import type { JsonObject } from "../../kube/json.ts";
import { describeCause } from "../../kube/status.ts";
import { decodeStruct } from "../decode/built-in.ts";
import { Findings } from "../decode/findings.ts";
import type { Schema } from "../node.ts";
import type { Schemas } from "../schemas.ts";
import { asMessage, asText, ProtobufError } from "./message.ts";
import { hasFieldNumbers, type Path, readStruct } from "./values.ts";

const MAGIC = "k8s\0";
const MOST_PATH_STEPS = 20;

/** Reads `application/vnd.kubernetes.protobuf` into the JSON that the client would else have sent. */
export function decodeProtobuf(bytes: Uint8Array, schemas: Schemas): JsonObject {
  const path: Path = [];
  try {
    return decodeEnvelope(bytes, schemas, path);
  } catch (cause) {
    if (!(cause instanceof ProtobufError)) throw cause;
    const place = path.length > 0 ? `${joinPath(path.slice(0, MOST_PATH_STEPS))}: ` : "";
    throw new ProtobufError(`the protobuf body cannot be read: ${place}${cause.message}`, { cause });
  }
}

function decodeEnvelope(bytes: Uint8Array, schemas: Schemas, path: Path): JsonObject {
  if (asText([bytes.subarray(0, MAGIC.length)]) !== MAGIC) throw new ProtobufError('it does not start with "k8s\\0"');
  const envelope = asMessage([bytes.subarray(MAGIC.length)]);
  const names = asMessage(envelope.get(1));
  const apiVersion = asText(names.get(1));
  const kind = asText(names.get(2));
  const schema = schemaOf(apiVersion, kind, schemas);
  const sent = readStruct(schema, asMessage(envelope.get(2)), path);

  // Protobuf carries each field that is no pointer, even when empty. Decoding leaves those out where JSON would.
  const found = new Findings();
  const object = decodeStruct(schema, { apiVersion, kind, ...sent }, 0, found);
  if (found.typeErrors.length > 0) throw new ProtobufError(found.typeErrors.map(describeCause).join(", "));
  return object;
}

function schemaOf(apiVersion: string, kind: string, schemas: Schemas): Schema {
  const known = schemas.find(apiVersion, kind);
  if (known?.custom) throw new ProtobufError("a custom resource must be sent as JSON or YAML");
  const schema = kind === "DeleteOptions" ? schemas.meta(kind) : known?.root;
  if (schema && hasFieldNumbers(schema)) return schema;
  if (!known) throw new ProtobufError(`there is no kind ${JSON.stringify(kind)} in ${JSON.stringify(apiVersion)}`);
  throw new ProtobufError(`the schema pack lacks the field numbers of ${kind}: send JSON, or use a shipped pack`);
}
