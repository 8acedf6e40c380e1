import { joinPath } from "../../kube/field-errors.ts";
import { isObject } from "../../kube/json.ts";
import { messageOf } from "../../kube/status.ts";
import { parseYaml } from "../../kube/yaml.ts";
import type { ValidateContext } from "../../pipeline/plugin.ts";
import { valueAt } from "../field-path.ts";
import { parseFlag } from "../flag.ts";
import { DefinitionChecker } from "./definition.ts";

export const API_VERSION = "policy.open-cluster-management.io/v1";

const DISABLE_TEMPLATES = "policy.open-cluster-management.io/disable-templates";
const LIST = "object-templates";
const RAW = "object-templates-raw";

/** Checks each ConfigurationPolicy that a Policy wraps. */
export function checkPolicy(context: ValidateContext): void {
  const templates = valueAt(context.object, ["spec", "policy-templates"]);
  if (!Array.isArray(templates)) return;
  for (const [index, template] of templates.entries()) {
    const wrapped = valueAt(template, ["objectDefinition"]);
    if (!isObject(wrapped) || wrapped.apiVersion !== API_VERSION || wrapped.kind !== "ConfigurationPolicy") continue;
    checkConfigurationPolicy(context, wrapped, `spec.policy-templates[${index}].objectDefinition`);
  }
}

export function checkConfigurationPolicy(context: ValidateContext, policy: object, path: string): void {
  const hasTemplates = !parseFlag(valueAt(policy, ["metadata", "annotations", DISABLE_TEMPLATES]));
  const checker = new DefinitionChecker(context, { hasTemplates });
  const spec = joinPath([path, "spec"]);
  const [list = null, raw = null] = [LIST, RAW].map((key) => valueAt(policy, ["spec", key]));

  if ((list === null) === (raw === null)) {
    checker.refuse(spec, `set one of ${LIST} and ${RAW}${list === null ? "" : ", not both"}`);
  } else if (list !== null) checkEntries(checker, `${spec}.${LIST}`, list);
  else checkRaw(checker, `${spec}.${RAW}`, raw);
}

function checkRaw(checker: DefinitionChecker, field: string, raw: unknown): void {
  // Templates can write any YAML, so the text says nothing until they have run.
  if (typeof raw !== "string" || checker.isTemplate(raw)) return checker.mistyped(field, raw, "a string of YAML");
  let entries: unknown;
  try {
    entries = parseYaml(raw);
  } catch (error) {
    return checker.refuse(field, `is not valid YAML: ${messageOf(error)}`);
  }
  if (Array.isArray(entries)) checkEntries(checker, field, entries);
  else checker.refuse(field, "expected a YAML list of { complianceType, objectDefinition }");
}

function checkEntries(checker: DefinitionChecker, field: string, entries: unknown): void {
  if (!Array.isArray(entries)) return checker.mistyped(field, entries, "a list");
  for (const [index, entry] of entries.entries()) {
    if (!isObject(entry)) checker.mistyped(`${field}[${index}]`, entry, "{ complianceType, objectDefinition }");
    else
      checker.check(`${field}[${index}].objectDefinition`, entry.objectDefinition, {
        isBodyUsed: !testsExistenceOnly(entry),
      });
  }
}

function testsExistenceOnly(entry: object): boolean {
  const type = valueAt(entry, ["complianceType"]);
  const isNamed = Boolean(valueAt(entry, ["objectDefinition", "metadata", "name"]));
  return isNamed && typeof type === "string" && type.toLowerCase() === "mustnothave";
}
