import type { Dialect } from "../../cel/index.ts";
import { BASE_LIBRARIES } from "../../cel/libraries/base.ts";
import { bindingLibrary } from "../../cel/libraries/extensions/bindings.ts";
import { encoderLibrary } from "../../cel/libraries/extensions/encoders.ts";
import { mathLibrary } from "../../cel/libraries/extensions/math.ts";
import { regexToolLibrary } from "../../cel/libraries/extensions/regex-tools.ts";
import { jsonPatchLibrary } from "../../cel/libraries/kubernetes/json-patch.ts";
import { DYN, named, objectType, STRING } from "../../cel/types.ts";
import { certificateLibrary } from "./libraries/certificates.ts";
import { encodingLibrary, hashLibrary } from "./libraries/encodings.ts";
import { httpLibrary } from "./libraries/http.ts";
import { imageDataLibrary, imageLibrary } from "./libraries/images.ts";
import { randomLibrary } from "./libraries/random.ts";
import { globalContextLibrary, namespacedResourceLibrary, resourceLibrary } from "./libraries/resources.ts";
import { timeToolLibrary, utilityLibrary } from "./libraries/utilities.ts";

const COMMON = BASE_LIBRARIES.with({
  bindings: bindingLibrary,
  encoders: encoderLibrary,
  math: mathLibrary,
  regexTools: regexToolLibrary,
  jsonPatch: jsonPatchLibrary,
  certificates: certificateLibrary,
  encodings: encodingLibrary,
  globalContext: globalContextLibrary,
  hashes: hashLibrary,
  http: httpLibrary,
  imageData: imageDataLibrary,
  images: imageLibrary,
  random: randomLibrary,
  timeTools: timeToolLibrary,
  utilities: utilityLibrary,
});

const STRINGS = named("list", STRING);

const CLUSTER: Dialect = {
  libraries: COMMON.with({ resources: resourceLibrary }),
  declared: { exceptions: objectType("Exceptions", { allowedImages: STRINGS, allowedValues: STRINGS }) },
  requestFields: { object: DYN, oldObject: DYN },
  isLenient: true,
};

const NAMESPACED: Dialect = { ...CLUSTER, libraries: COMMON.with({ resources: namespacedResourceLibrary }) };

/** CEL as Kyverno sets it up, for a policy in that namespace or in none. */
export function dialectFor(namespace: string): Dialect {
  return namespace ? NAMESPACED : CLUSTER;
}
