// The same shapes check the library's options and postern.yaml.

import * as v from "valibot";
import { selectsEverything } from "../../kube/selector.ts";
import { didYouMean, suggest } from "../../kube/suggest.ts";
import { kindName, labelSelector, labels } from "../../options/kube-shapes.ts";
import * as is from "../../options/shapes.ts";
import { fields, key, listOf, required, text } from "../../options/shapes.ts";
import type { Exemption } from "./exemptions.ts";
import { MODES, type ModeSetting } from "./modes.ts";

/** How policies and plugins are brought in: which are only tried, and who is let past. */
export interface Rollout {
  /** By the name of a policy or plugin. `enforce` unless given. */
  readonly modes?: { readonly [name: string]: ModeSetting };
  readonly exemptions?: readonly Exemption[];
}

export function rolloutKeys() {
  return {
    modes: key(is.mapOf(modeSetting()), "The mode of a policy or plugin, by its name."),
    exemptions: key(listOf(exemption()), "Requests that policies and plugins let past."),
  };
}

function modeSetting(): v.GenericSchema<unknown, ModeSetting> {
  const byNamespace = fields({
    default: key(is.oneOf(MODES), "The mode in other namespaces: enforce unless given."),
    enforce: key(listOf(text()), "Namespaces, as globs, in which it is enforced."),
    warn: key(listOf(text()), "Namespaces, as globs, in which it only warns."),
    audit: key(listOf(text()), "Namespaces, as globs, in which it is only audited."),
  });
  const fault = (issue: { readonly input: unknown }): string =>
    is.expected(`one of ${MODES.join(", ")}, or lists of namespaces under these`)(issue) +
    (typeof issue.input === "string" ? didYouMean(suggest(issue.input, MODES)) : "");
  return v.union([is.oneOf(MODES), byNamespace], fault);
}

function exemption(): v.GenericSchema<unknown, Exemption> {
  const globs = listOf(v.string(is.expected("text")));
  const date = is.matching(
    /^\d{4}-\d\d-\d\d(T[\d:.]+(Z|[+-]\d\d:\d\d))?$/,
    "a date such as 2030-01-31 or 2030-01-31T12:00:00Z",
  );
  const selector = is.where(
    labelSelector(),
    (given) => !selectsEverything(given),
    "give matchLabels or matchExpressions",
  );
  return is.where(
    fields({
      reason: required(is.matching(/\S/, "a reason"), "Goes into the audit annotation."),
      plugins: key(globs, "The policies and plugins that it lifts, as globs. Absent means all but the in-tree ones."),
      namespaces: key(globs, "The request's namespace matches one of these globs."),
      namespaceSelector: key(selector, "The request's Namespace has these labels."),
      kinds: key(listOf(kindName()), "The object is of one of these kinds."),
      labels: key(labels(), "The object has all of these labels."),
      users: key(globs, "The requesting user matches one of these globs."),
      groups: key(globs, "One of the user's groups matches one of these globs."),
      names: key(globs, "The object's name, generated or not, matches one of these globs."),
      expires: key(is.where(date, isRealDate, "there is no such date"), "When it ends."),
    }),
    hasCondition,
    "give namespaces, namespaceSelector, kinds, labels, users, groups or names; to lift a rule for everyone, set its mode to audit",
  );
}

function hasCondition({ namespaces, namespaceSelector, kinds, labels = {}, users, groups, names }: Exemption): boolean {
  return Boolean(namespaces ?? namespaceSelector ?? kinds ?? users ?? groups ?? names ?? Object.keys(labels).length);
}

// Date.parse alone takes 31 February for a day in March.
function isRealDate(text: string): boolean {
  const day = text.slice(0, 10);
  return !Number.isNaN(Date.parse(text)) && new Date(day).toJSON()?.startsWith(day);
}
