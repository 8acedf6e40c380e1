import { isObject, type Json } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { isPolicyResource } from "../../plugins/engines.ts";

/** One validation of a policy, or a plugin's `validate`. */
export interface Rule {
  /** Such as `ValidatingPolicy "pinned-images"` or `plugin "team-label"`. */
  readonly owner: string;
  readonly field?: string;
  /** `file:line:column`. */
  readonly place?: string;
}

/** A rule that no test made deny could be one that never does. */
export class Coverage {
  readonly #rules = new Map<string, Rule>();
  readonly #proven = new Set<string>();

  add(rule: Rule): void {
    this.#rules.set(keyOf(rule), rule);
  }

  prove(rule: Rule): void {
    this.#proven.add(keyOf(rule));
  }

  unproven(): Rule[] {
    return [...this.#rules].filter(([key]) => !this.#proven.has(key)).map(([, rule]) => rule);
  }
}

export function rulesOf(resource: KubeObject, placeOf: (field: string) => string | undefined): Rule[] {
  if (!isPolicyResource(resource) || !isObject(resource.spec)) return [];
  const [target] = itemsOf(resource.spec, "targets");
  const sources = itemsOf(target, "code").map((code, index) => ({
    root: `spec.targets[0].code[${index}].source`,
    holder: isObject(code) ? code.source : undefined,
  }));
  const owner = `${resource.kind} "${resource.metadata?.name}"`;
  return [{ root: "spec", holder: resource.spec }, ...sources].flatMap(({ root, holder }) =>
    itemsOf(holder, "validations").map((_, index) => {
      const field = `${root}.validations[${index}]`;
      return { owner, field, place: placeOf(field) };
    }),
  );
}

function itemsOf(holder: Json | undefined, key: string): Json[] {
  const items = isObject(holder) && holder[key];
  return Array.isArray(items) ? items : [];
}

function keyOf({ owner, field, place }: Rule): string {
  return `${place} ${owner} ${field}`;
}
