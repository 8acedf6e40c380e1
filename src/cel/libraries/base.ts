import { listToolLibrary } from "./extensions/list-tools.ts";
import { setLibrary } from "./extensions/sets.ts";
import { stringLibrary } from "./extensions/strings.ts";
import { textFormatLibrary } from "./extensions/text-format.ts";
import { authorizerLibrary, authorizerSelectorLibrary } from "./kubernetes/authorizer.ts";
import { formatLibrary } from "./kubernetes/format.ts";
import { includesLibrary, listLibrary } from "./kubernetes/lists.ts";
import { networkLibrary } from "./kubernetes/network.ts";
import { quantityLibrary } from "./kubernetes/quantity.ts";
import { regexLibrary } from "./kubernetes/regex.ts";
import { semverLibrary } from "./kubernetes/semver.ts";
import { urlLibrary } from "./kubernetes/url.ts";
import { Libraries } from "./libraries.ts";
import { conversionLibrary } from "./standard/conversions.ts";
import { macroLibrary, twoVariableMacroLibrary } from "./standard/macros.ts";
import { operatorLibrary } from "./standard/operators.ts";
import { optionalLibrary, optionalListLibrary } from "./standard/optionals.ts";
import { timeLibrary } from "./standard/time.ts";

/** What the newest API server runs in every kind of expression. A release names those that it takes in a new one. */
export const BASE_LIBRARIES = new Libraries({
  operators: operatorLibrary,
  macros: macroLibrary,
  conversions: conversionLibrary,
  time: timeLibrary,
  optionals: optionalLibrary,
  optionalLists: optionalListLibrary,
  strings: stringLibrary,
  textFormat: textFormatLibrary,
  regex: regexLibrary,
  lists: listLibrary,
  listTools: listToolLibrary,
  includes: includesLibrary,
  sets: setLibrary,
  twoVariableMacros: twoVariableMacroLibrary,
  urls: urlLibrary,
  network: networkLibrary,
  quantity: quantityLibrary,
  semver: semverLibrary,
  format: formatLibrary,
  authorizer: authorizerLibrary,
  authorizerSelectors: authorizerSelectorLibrary,
});
