import { dnsSubdomainFault } from "../../kube/names.ts";
import type { Kinds } from "../../kube/objects.ts";
import { byteLength } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";
import { checkData, checkFrozen, decodedLength, MAX_DATA_BYTES } from "./entries.ts";

export const configMap = defineKind<Kinds["v1/ConfigMap"]>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: true,

  check({ data, binaryData }, errors) {
    const size =
      checkData("data", data, byteLength, errors) + checkData("binaryData", binaryData, decodedLength, errors);
    // "[]" is the server's path for the whole object.
    if (size > MAX_DATA_BYTES) errors.tooLong("[]", MAX_DATA_BYTES, "bytes in data and binaryData together");
    for (const key in binaryData) {
      if (data && Object.hasOwn(data, key)) errors.invalid(`data[${key}]`, key, "the key is in binaryData too");
    }
  },

  checkUpdate(object, old, errors) {
    checkFrozen(object, old, ["data", "binaryData"], errors);
  },
});
