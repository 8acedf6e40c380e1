import { describe } from "vitest";
import { pod } from "../support/workloads.ts";
import { writesOf } from "../support/writes.ts";

const container = writesOf(pod).at("spec.containers[0]");
const variable = container.with({ ".env": [{ name: "A" }] }).at(".env[0]");
const source = variable.at(".valueFrom");

describe("variables", () => {
  variable.refuses("no name", { ".name": "" }, ".name Required");
  variable.refuses("a name with =", { ".name": "A=B" }, ".name Invalid");
  variable.refuses("a name outside ASCII", { ".name": "É" }, ".name Invalid");
  variable.until(31).refuses("a name that starts with a digit", { ".name": "1A" }, ".name Invalid");
  variable.since(32).admits("a name that starts with a digit", { ".name": "1A" });
  container.admits("one name twice", { ".env": [{ name: "A" }, { name: "A" }] });
  source.refuses("no source", { "": {} }, " Invalid");
  source.refuses(
    "two sources",
    { ".secretKeyRef": { name: "a", key: "a" }, ".configMapKeyRef": { name: "a", key: "a" } },
    " Invalid",
  );
  variable.refuses(
    "a value and a source",
    { ".value": "a", ".valueFrom.secretKeyRef": { name: "a", key: "a" } },
    ".valueFrom Invalid",
  );
  source.refuses(
    "a Secret without name or key",
    { ".secretKeyRef": {} },
    ".secretKeyRef.name Invalid",
    ".secretKeyRef.key Required",
  );
  source.refuses(
    "a key with a slash",
    { ".configMapKeyRef": { name: "a", key: "a/b" } },
    ".configMapKeyRef.key Invalid",
  );
  source
    .since(34)
    .off("EnvFiles")
    .refuses("a fileKeyRef, which is dropped", { ".fileKeyRef": { volumeName: "a", path: "a", key: "A" } }, " Invalid");
});

describe("the downward API", () => {
  const field = source.at(".fieldRef");
  const resource = source.at(".resourceFieldRef");
  field.admits("a field, in v1", { ".fieldPath": "status.podIP" }, { ".apiVersion": "v1" });
  field.admits("one label", { ".fieldPath": "metadata.labels['example.com/a']" });
  field.admits("an annotation with capitals in its prefix", { ".fieldPath": "metadata.annotations['Example.com/a']" });
  field.admits("the old name of spec.nodeName", { ".fieldPath": "spec.host" });
  field.refuses("a malformed label", { ".fieldPath": "metadata.labels['a b']" }, " Invalid");
  field.refuses("all labels", { ".fieldPath": "metadata.labels" }, ".fieldPath NotSupported");
  field.refuses("an unknown field", { ".fieldPath": "spec.hostname" }, ".fieldPath Invalid");
  field.refuses("a key of what is no map", { ".fieldPath": "metadata.name['a']" }, ".fieldPath Invalid");
  field.refuses("another version", { ".fieldPath": "metadata.name", ".apiVersion": "v2" }, ".fieldPath Invalid");
  resource.admits("a resource, with the divisor 0", { ".resource": "limits.cpu" }, { ".divisor": "0" });
  resource.admits("huge pages", { ".resource": "requests.hugepages-2Mi", ".divisor": "1Mi" });
  resource.admits("a divisor in another spelling", { ".resource": "limits.memory", ".divisor": "1024Ki" });
  resource.refuses("an unknown resource", { ".resource": "limits.gpu" }, ".resource NotSupported");
  resource.refuses("cpu in mebibytes", { ".resource": "limits.cpu", ".divisor": "1Mi" }, ".divisor Invalid");
});

describe("envFrom", () => {
  const from = container.at(".envFrom");
  from.refuses("no source", { "": [{ prefix: "A" }] }, " Invalid");
  from.refuses("two sources", { "": [{ secretRef: { name: "a" }, configMapRef: { name: "a" } }] }, " Invalid");
  from.refuses("a source without a name", { "[0].secretRef": {} }, "[0].secretRef.name Required");
  from.admits("a name that ends in a hyphen", { "[0].configMapRef.name": "ab-" });
  from.refuses("a prefix with =", { "[0]": { prefix: "=", secretRef: { name: "a" } } }, "[0].prefix Invalid");
});
