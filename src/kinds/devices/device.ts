// One device of a ResourceSlice.
import type { FieldErrors } from "../../kube/field-errors.ts";
import { dnsLabelFault, qualifiedNameFault } from "../../kube/names.ts";
import type { Gates } from "../../release/gates.ts";
import { checkDistinct } from "../checks/repeats.ts";
import { byteLength, checkName } from "../checks/values.ts";
import { checkAttributeName, checkList, shortened } from "./parts.ts";
import { checkReach } from "./reach.ts";
import { checkRequestPolicy } from "./request-policy.ts";
import { checkTaint } from "./taints.ts";
import type { Attribute, Device, SliceSpec } from "./types.ts";

/** A domain, a slash and a name. */
const MAX_KEY = 63 + 1 + 32;

export const LIST_ATTRIBUTES = ["bools", "ints", "strings", "versions"];

const MAX_ATTRIBUTES = 32;
const MAX_ATTRIBUTE_VALUES = 48;
const MAX_ATTRIBUTE_BYTES = 64;
const MAX_TAINTS = 16;
const MAX_CONDITIONS = 4;
const VERSION = /^(?:(?:0|[1-9]\d*)\.){2}(?:0|[1-9]\d*)(?:-[-\dA-Za-z.]+)?(?:\+[-\dA-Za-z.]+)?$/;

export function checkDevice(device: Device, slice: SliceSpec, gates: Gates, errors: FieldErrors): void {
  const { attributes = {}, capacity = {} } = device;
  checkName("name", device.name, dnsLabelFault, errors);
  checkCounts(device, errors);
  for (const [name, attribute] of Object.entries(attributes)) {
    checkAttributeName(`attributes[${shortened(name, MAX_KEY)}]`, name, errors);
    errors.at(`attributes[${shortened(name, MAX_KEY)}]`, attribute, checkAttribute);
  }
  for (const [name, { value, requestPolicy }] of Object.entries(capacity)) {
    checkAttributeName(`capacity[${shortened(name, MAX_KEY)}]`, name, errors);
    errors.at(`capacity[${shortened(name, MAX_KEY)}].requestPolicy`, requestPolicy, (policy) => {
      if (device.allowMultipleAllocations) checkRequestPolicy(policy, value, gates, errors);
      else errors.forbidden("", "it needs allowMultipleAllocations: true");
    });
  }
  checkList("taints", device.taints, (taint) => checkTaint(taint, gates, errors), errors, MAX_TAINTS);
  checkBindingConditions(device, errors);

  if (slice.perDeviceNodeSelection) checkReach(device, undefined, errors);
  else if ((device.nodeName ?? device.nodeSelector ?? device.allNodes) !== undefined) {
    errors.invalid("", undefined, "nodeName, nodeSelector and allNodes need the slice's perDeviceNodeSelection: true");
  }
}

function checkCounts({ attributes = {}, capacity = {} }: Device, errors: FieldErrors): void {
  const count = Object.keys(attributes).length + Object.keys(capacity).length;
  if (count > MAX_ATTRIBUTES) errors.invalid("", count, `expected at most ${MAX_ATTRIBUTES} attributes and capacities`);
  const values = Object.values(attributes).flatMap(Object.values).flat().length;
  if (values > MAX_ATTRIBUTE_VALUES) {
    errors.invalid("", values, `expected at most ${MAX_ATTRIBUTE_VALUES} attribute values`);
  }
}

function checkAttribute(attribute: Attribute, errors: FieldErrors): void {
  const types = Object.keys(attribute).length;
  if (types === 0) errors.required("", "set one of int, bool, string and version");
  if (types > 1) errors.invalid("", undefined, "set only one of int, bool, string and version");
  errors.at("string", attribute.string, checkText);
  errors.each("strings", attribute.strings, checkText);
  errors.at("version", attribute.version, checkVersion);
  errors.each("versions", attribute.versions, checkVersion);
}

function checkText(text: string, errors: FieldErrors): void {
  if (byteLength(text) > MAX_ATTRIBUTE_BYTES) errors.tooLong("", MAX_ATTRIBUTE_BYTES);
}

function checkVersion(version: string, errors: FieldErrors): void {
  checkText(version, errors);
  if (!VERSION.test(version)) errors.invalid("", version, 'expected a semantic version such as "1.2.0"');
}

export function checkBindingConditions(
  { bindingConditions, bindingFailureConditions }: Pick<Device, "bindingConditions" | "bindingFailureConditions">,
  errors: FieldErrors,
): void {
  const checkConditions = (step: string, own: string[] | undefined, other: string[] | undefined): void => {
    if (other && !own) {
      errors.invalid(step, undefined, "set both bindingConditions and bindingFailureConditions, or neither");
    }
    checkList(step, own, (type) => checkName("", type, qualifiedNameFault, errors), errors, MAX_CONDITIONS);
    checkDistinct(step, own, "", String, errors);
  };
  checkConditions("bindingConditions", bindingConditions, bindingFailureConditions);
  checkConditions("bindingFailureConditions", bindingFailureConditions, bindingConditions);
  const successes = new Set(bindingConditions);
  errors.each("bindingFailureConditions", bindingFailureConditions, (type) => {
    if (successes.has(type)) errors.invalid("", type, "bindingConditions has it too");
  });
}
