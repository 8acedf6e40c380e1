import { Bytes } from "../../cel/values/bytes.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { setKey } from "../../kube/json.ts";
import { dnsSubdomainFault } from "../../kube/names.ts";
import type { Kinds } from "../../kube/objects.ts";
import { checkImmutable } from "../checks/changes.ts";
import { defineKind } from "../define-kind.ts";
import { checkData, checkFrozen, type Data, decodedLength, MAX_DATA_BYTES } from "./entries.ts";
import { warnOfKeyPair } from "./key-pair.ts";

type Secret = Kinds["v1/Secret"];

const ACCOUNT_ANNOTATION = "kubernetes.io/service-account.name";

export const secret = defineKind<Secret>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: true,
  warnings: warnOfKeyPair,

  defaults(object) {
    object.type ||= "Opaque";
    // The server folds stringData into data as it decodes, so no policy ever sees it.
    if (!object.stringData) return;
    for (const [key, text] of Object.entries(object.stringData)) {
      setKey((object.data ??= {}), key, btoa(Bytes.of(text).octets));
    }
    delete object.stringData;
  },

  check(object, errors) {
    if (checkData("data", object.data, decodedLength, errors) > MAX_DATA_BYTES) errors.tooLong("data", MAX_DATA_BYTES);
    checkContents(object, errors);
  },

  checkUpdate(object, old, errors) {
    checkImmutable("type", object.type, old.type, errors);
    checkFrozen(object, old, ["data"], errors);
  },
});

function checkContents({ type, metadata, data = {} }: Secret, errors: FieldErrors): void {
  const need = (key: string, isThere = key in data): void => {
    if (!isThere) errors.required(`data[${key}]`, `a Secret of type ${type} needs this key`);
  };
  switch (type) {
    case "kubernetes.io/service-account-token":
      if (metadata.annotations?.[ACCOUNT_ANNOTATION]) break;
      errors.required(`metadata.annotations[${ACCOUNT_ANNOTATION}]`, "name the token's ServiceAccount");
      break;
    case "kubernetes.io/dockercfg":
    case "kubernetes.io/dockerconfigjson": {
      const key = `.${type.slice("kubernetes.io/".length)}`;
      need(key);
      checkJson(data, key, errors);
      break;
    }
    case "kubernetes.io/basic-auth":
      need("username", "username" in data || "password" in data);
      need("password", "username" in data || "password" in data);
      break;
    case "kubernetes.io/ssh-auth":
      need("ssh-privatekey", Boolean(data["ssh-privatekey"]));
      break;
    case "kubernetes.io/tls":
      need("tls.crt");
      need("tls.key");
  }
}

function checkJson(data: Data, key: string, errors: FieldErrors): void {
  if (key in data && !isJsonObject(data[key] ?? "")) {
    errors.invalid(`data[${key}]`, undefined, "expected a JSON object");
  }
}

/** Go takes `null` for an empty object. The parser's message is dropped, as it would quote the secret. */
function isJsonObject(base64: string): boolean {
  try {
    // JSON has bytes beyond ASCII only inside strings, so they need no decoding to be judged.
    const value: unknown = JSON.parse(atob(base64));
    return typeof value === "object" && !Array.isArray(value);
  } catch {
    return false;
  }
}
