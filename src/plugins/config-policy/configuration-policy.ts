import { joinPath } from "../../kube/field-errors.ts";
import { isObject } from "../../kube/json.ts";
import { messageOf } from "../../kube/status.ts";
import { parseFlag } from "../../kube/values/flag.ts";
import type { ValidateContext } from "../../pipeline/plugin.ts";
import { parseYaml } from "../../yaml/yaml.ts";
import { valueAt } from "../field-path.ts";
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
  } else if (raw !== null) checkRaw(checker, `${spec}.${RAW}`, raw);
  else if (Array.isArray(list)) checkEntries(checker, `${spec}.${LIST}`, list);
  else checker.mistyped(`${spec}.${LIST}`, list, "a list");
}

function checkRaw(checker: DefinitionChecker, field: string, raw: unknown): void {
  // Templates can write any YAML, so the text says nothing until they have run.
  if (checker.isTemplate(raw)) return;
  const entries = readList(raw);
  if (Array.isArray(entries)) checkEntries(checker, field, entries);
  else checker.refuse(field, entries.problem);
}

function readList(raw: unknown): unknown[] | { problem: string } {
  try {
    const value = typeof raw === "string" && parseYaml(raw);
    return Array.isArray(value) ? value : { problem: "expected a string that holds a YAML list" };
  } catch (error) {
    return { problem: `is not valid YAML: ${messageOf(error)}` };
  }
}

function checkEntries(checker: DefinitionChecker, field: string, entries: readonly unknown[]): void {
  for (const [index, entry] of entries.entries()) {
    const path = `${field}[${index}]`;
    if (!isObject(entry)) checker.mistyped(path, entry, "{ complianceType, objectDefinition }");
    else checker.check(`${path}.objectDefinition`, entry.objectDefinition, { isBodyUsed: !testsExistenceOnly(entry) });
  }
}

function testsExistenceOnly(entry: object): boolean {
  const type = valueAt(entry, ["complianceType"]);
  const isNamed = Boolean(valueAt(entry, ["objectDefinition", "metadata", "name"]));
  return isNamed && typeof type === "string" && type.toLowerCase() === "mustnothave";
}
