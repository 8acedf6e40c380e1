import type { LimitRangeItem } from "../../../schemas/types/core-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { getKey } from "../../kube/json.ts";
import { dnsSubdomainFault, qualifiedNameFault } from "../../kube/names.ts";
import type { Kinds } from "../../kube/objects.ts";
import { type Quantity, quantityOf } from "../../kube/values/quantity.ts";
import { checkDistinct } from "../checks/repeats.ts";
import {
  allowsOvercommit,
  containerResourceNameFault,
  resourceNameFault,
  roundResources,
} from "../checks/resources.ts";
import { checkName } from "../checks/values.ts";
import { defineKind } from "../define-kind.ts";

const LISTS = ["max", "min", "default", "defaultRequest", "maxLimitRequestRatio"] as const;
const TYPES = ["Pod", "Container", "PersistentVolumeClaim"];

type List = (typeof LISTS)[number];

/** The lesser amount, the greater one, and which of the two the server blames. */
const ORDER: [List, List, List][] = [
  ["min", "max", "min"],
  ["min", "defaultRequest", "defaultRequest"],
  ["defaultRequest", "max", "defaultRequest"],
  ["defaultRequest", "default", "defaultRequest"],
  ["min", "default", "default"],
  ["default", "max", "default"],
];

export const limitRange = defineKind<Kinds["v1/LimitRange"]>({
  name: dnsSubdomainFault,
  checksNameOnUpdate: true,

  defaults({ spec }) {
    for (const item of spec.limits ?? []) {
      if (item.type === "Container") {
        if (item.max) item.default = { ...item.max, ...item.default };
        if (item.min ?? item.default) item.defaultRequest = { ...item.min, ...item.default, ...item.defaultRequest };
      }
      for (const list of LISTS) roundResources(item[list]);
    }
  },

  // Alone among the kinds, a LimitRange without a name is given a UUID.
  prepare({ metadata }) {
    metadata.name ||= metadata.uid;
  },

  check({ spec }, errors) {
    errors.each("spec.limits", spec.limits, checkItem);
    checkDistinct("spec.limits", spec.limits, "type", ({ type }) => type, errors);
  },
});

function typeFault(type: string): string | undefined {
  if (type.includes("/")) return qualifiedNameFault(type);
  return TYPES.includes(type) ? undefined : `expected ${TYPES.join(", ")} or a type with a domain`;
}

function checkItem(item: LimitRangeItem, errors: FieldErrors): void {
  const { type } = item;
  checkName("type", type, typeFault, errors);
  if (type === "PersistentVolumeClaim" && !item.min?.storage && !item.max?.storage) {
    errors.required("limits", "set min.storage or max.storage");
  }

  const nameRule = type === "Pod" || type === "Container" ? containerResourceNameFault : resourceNameFault;
  const amounts = new Map<string, Partial<Record<List, Quantity>>>();
  for (const list of LISTS) {
    if (item[list] && type === "Pod" && list.startsWith("default")) {
      errors.forbidden(list, "defaults are given to containers: move this to a limit of type Container");
      continue;
    }
    for (const name in item[list]) {
      checkName(`${list}[${name}]`, name, nameRule, errors);
      amounts.set(name, { ...amounts.get(name), [list]: quantityOf(getKey(item[list], name)) });
    }
  }
  for (const [name, bounds] of amounts) checkBounds(name, bounds, errors);
}

function checkBounds(name: string, bounds: Partial<Record<List, Quantity>>, errors: FieldErrors): void {
  const blame = (list: List, detail: string): void => errors.invalid(`${list}[${name}]`, `${bounds[list]}`, detail);
  for (const [lesser, greater, blamed] of ORDER) {
    const [low, high] = [bounds[lesser], bounds[greater]];
    if (low && high && low.compare(high) > 0) blame(blamed, `${lesser} (${low}) must not exceed ${greater} (${high})`);
  }

  const { min, max, default: limit, defaultRequest: request, maxLimitRequestRatio: ratio } = bounds;
  if (limit && request && !allowsOvercommit(name) && limit.compare(request) !== 0) {
    blame("defaultRequest", `expected ${limit}, as in default: this resource cannot be overcommitted`);
  }
  if (ratio && ratio.compare(quantityOf("1")) < 0) blame("maxLimitRequestRatio", "expected 1 or more");
  if (ratio && min && max && isOutOfReach(ratio, min, max)) {
    blame("maxLimitRequestRatio", `expected at most max (${max}) divided by min (${min})`);
  }
}

/** The server counts in thousandths if all three fit 64 bits that way, and else in whole units. */
function isOutOfReach(ratio: Quantity, min: Quantity, max: Quantity): boolean {
  const isFine = [ratio, min, max].every((amount) => amount.count(0) < 2n ** 63n / 1000n);
  const count = (amount: Quantity): number => Number(amount.count(isFine ? -3 : 0));
  return count(ratio) / (isFine ? 1000 : 1) > count(max) / count(min);
}
