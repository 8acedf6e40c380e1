import { authorizerLibrary } from "./authorizer.ts";
import { conversionLibrary } from "./conversions.ts";
import { formatLibrary } from "./format.ts";
import { jsonPatchLibrary } from "./json-patch.ts";
import { listToolLibrary } from "./list-tools.ts";
import { listLibrary } from "./lists.ts";
import { networkLibrary } from "./network.ts";
import { operatorLibrary } from "./operators.ts";
import { optionalLibrary } from "./optionals.ts";
import { quantityLibrary } from "./quantity.ts";
import { regexLibrary } from "./regex.ts";
import { semverLibrary } from "./semver.ts";
import { setLibrary } from "./sets.ts";
import { stringLibrary } from "./strings.ts";
import { textFormatLibrary } from "./text-format.ts";
import { timeLibrary } from "./time.ts";
import { urlLibrary } from "./url.ts";

/** Functions, so that nothing is built before the first expression is compiled. */
export const LIBRARIES = [
  operatorLibrary,
  conversionLibrary,
  timeLibrary,
  optionalLibrary,
  stringLibrary,
  textFormatLibrary,
  regexLibrary,
  listLibrary,
  listToolLibrary,
  setLibrary,
  urlLibrary,
  networkLibrary,
  quantityLibrary,
  semverLibrary,
  formatLibrary,
  authorizerLibrary,
];

export const MUTATION_LIBRARIES = [jsonPatchLibrary];
