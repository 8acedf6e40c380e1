import { describe } from "vitest";
import { writesOfKind } from "./support/manifest.ts";

const MEBIBYTE = "a".repeat(1024 * 1024);

describe("a ConfigMap", () => {
  const map = writesOfKind("v1/ConfigMap", { data: { a: "1" } });
  const frozen = map.with({ immutable: true }).updating();
  map.refuses("a key with a slash", { "data[a/b]": "" }, "data[a/b] Invalid");
  map.refuses("a key in both maps", { "binaryData.a": "eA==" }, "data[a] Invalid");
  map.admits("a mebibyte", { "data.a": MEBIBYTE });
  map.refuses("a byte more, in binaryData", { "data.a": MEBIBYTE, "binaryData.b": "eA==" }, "[] TooLong");
  map.refuses("a byte more, in UTF-8", { "data.a": `é${MEBIBYTE.slice(1)}` }, "[] TooLong");
  frozen.refuses("new data once immutable", { "data.a": "2" }, "data Forbidden");
  frozen.refuses("a thaw", { immutable: false }, "immutable Forbidden");
  frozen.admits("a new label once immutable", { "metadata.labels.a": "b" });
});

describe("a Secret", () => {
  const secret = writesOfKind("v1/Secret");
  const typed = (type: string) => secret.with({ type: `kubernetes.io/${type}` });
  secret.admits(
    "stringData, over data",
    { data: { a: "eA==" }, stringData: { a: "é" } },
    { type: "Opaque", data: { a: "w6k=" }, stringData: undefined },
  );
  secret.admits("a mebibyte", { "stringData.a": MEBIBYTE });
  secret.refuses("a byte more", { stringData: { a: MEBIBYTE, b: "x" } }, "data TooLong");
  secret.updating().refuses("another type", { type: "example.com/key" }, "type Invalid");
  typed("tls").refuses("TLS without a key", { "stringData[tls.crt]": "" }, "data[tls.key] Required");
  typed("basic-auth").admits("a password alone", { "stringData.password": "" });
  typed("basic-auth").refuses("an empty login", {}, "data[username] Required", "data[password] Required");
  typed("ssh-auth").refuses("an empty SSH key", { "stringData.ssh-privatekey": "" }, "data[ssh-privatekey] Required");
  typed("dockerconfigjson").refuses(
    "a registry login that is no JSON object",
    { "stringData[.dockerconfigjson]": "[]" },
    "data[.dockerconfigjson] Invalid",
  );
  typed("service-account-token").refuses(
    "a token of no account",
    {},
    "metadata.annotations[kubernetes.io/service-account.name] Required",
  );
});
