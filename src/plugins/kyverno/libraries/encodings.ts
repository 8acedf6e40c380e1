import { md5, sha1 } from "@noble/hashes/legacy.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { forEach, type Library } from "../../../cel/libraries/library.ts";
import { reading } from "../../../cel/libraries/standard/conversions.ts";
import { toPlainJson } from "../../../cel/patches.ts";
import { awaited } from "../../../cel/replay.ts";
import { Bytes } from "../../../cel/values/bytes.ts";
import { toil } from "../../../cel/values/meter.ts";
import { CelError, type Value } from "../../../cel/values/value.ts";
import { nestsTooDeep } from "../../../kube/json.ts";
import { parseJson } from "../../../kube/json-text.ts";
import { goJson } from "../../../patch/go-json.ts";
import { readAtMost } from "../../outside/fetch.ts";
import { type Host, waiting } from "./host.ts";

const MOST_UNZIPPED_BYTES = 3 * 2 ** 20;

export function hashLibrary(): Library {
  return forEach(Object.entries({ md5, sha1, sha256 }), ([name, hash]) => {
    const run = (text: string): string => {
      toil(500 + 4 * text.length);
      return bytesToHex(hash(utf8ToBytes(text)));
    };
    return { [`${name}(string): string`]: run, [`hash.${name}(string): string`]: run };
  });
}

export function encodingLibrary(): Library {
  return {
    "json.unmarshal(string): dyn": reading("JSON", readJson),
    "json.marshal(dyn): string": (value: Value) => {
      const json = toPlainJson(value);
      return json instanceof CelError ? json : goJson(json);
    },
    "yaml.parse(string): dyn": waiting((_: Host, text: string) => {
      toil(200 * text.length);
      // The parser is large, and few policies want it.
      return awaited(
        `yaml ${text}`,
        async () => (await import("../../../yaml/yaml.ts")).parseYamlDocuments(text)[0] ?? null,
      ) as Value;
    }),
    "gzip.compress(string): bytes": waiting((_: Host, text: string) => {
      toil(16 * text.length);
      return awaited(`zip ${text}`, async () => bytesOf(await through(new CompressionStream("gzip"), text)));
    }),
    "gzip.decompress(bytes): string": waiting((_: Host, { octets }: Bytes) => {
      const text = awaited(`unzip ${octets}`, async () => {
        const zipped = Uint8Array.from(octets, (octet) => octet.charCodeAt(0));
        return new TextDecoder().decode(await through(new DecompressionStream("gzip"), zipped));
      });
      if (typeof text === "string") toil(4 * text.length);
      return text;
    }),
  };
}

function readJson(text: string): Value | undefined {
  try {
    const json = parseJson(text);
    return nestsTooDeep(json) ? undefined : (json as Value);
  } catch {
    return undefined;
  }
}

function through(
  codec: CompressionStream | DecompressionStream,
  input: string | Uint8Array<ArrayBuffer>,
): Promise<Uint8Array> {
  return readAtMost(new Blob([input]).stream().pipeThrough(codec), MOST_UNZIPPED_BYTES);
}

function bytesOf(bytes: Uint8Array): Bytes {
  return new Bytes(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}
