import { isObject, type JsonObject } from "../../kube/json.ts";
import { type KubeObject, kindNameOf, parseKindName } from "../../kube/objects.ts";
import type { Actor } from "../../pipeline/findings.ts";
import { isDefinition } from "../../pipeline/load/resources.ts";
import type { Rule } from "./result.ts";

/** `file:line:column` of a field of a loaded resource. */
export type Place = (resource: KubeObject, field: string) => string | undefined;

interface Validation {
  readonly expression?: string;
  readonly message?: string;
  readonly messageExpression?: string;
}

// A test of `object.kind` only chooses the objects that the rest applies to.
const FIELD_READ = /\bobject\.\??(?!kind\b|apiVersion\b)([\w.?]+)/g;
const TITLES = { "in-tree": "admission plugin", policy: "policy", plugin: "plugin" };
const SERVER_STEPS: Record<string, string> = {
  "dry-run": "the cluster's dry run",
  input: "",
  request: "",
  schema: "",
  warning: "",
};

/** Says where rules come from. */
export class RuleBook {
  readonly #kubernetes: string;
  readonly #place: Place;
  readonly #policies = new Map<string, KubeObject>();
  readonly #definitions = new Map<string, KubeObject>();

  constructor(kubernetesVersion: string, resources: readonly KubeObject[], place: Place) {
    this.#kubernetes = `Kubernetes ${kubernetesVersion}`;
    this.#place = place;
    for (const resource of resources) {
      const { group, names } = (resource.spec ?? {}) as JsonObject;
      if (isDefinition(resource) && isObject(names)) this.#definitions.set(`${group}/${names.kind}`, resource);
      if (resource.kind.endsWith("AdmissionPolicy")) this.#policies.set(resource.metadata.name ?? "", resource);
    }
  }

  /** The rule by which `actor` said `message` about `object`. */
  find({ type, name }: Actor, object?: KubeObject, message = ""): Rule {
    const id = `${type}/${name}`;
    if (type !== "server") {
      const policy = type === "policy" ? this.#policies.get(name) : undefined;
      return {
        id,
        description: `${TITLES[type]} ${name}`,
        source: policy && this.#place(policy, ruleField(policy, object, message)),
      };
    }
    if (name in SERVER_STEPS || !object) return { id, description: SERVER_STEPS[name] ?? name };
    const { group, kind } = parseKindName(kindNameOf(object));
    const definition = this.#definitions.get(`${group}/${kind}`);
    const what = name === "decoding" ? "schema" : name;
    if (!definition) return { id, description: `${this.#kubernetes} ${what}` };
    return { id, description: `CRD ${definition.metadata.name}`, source: this.#place(definition, "metadata.name") };
  }

  /** A policy names no field, but its expression may be about just one. */
  likelyField({ type, name }: Actor, object: KubeObject, message: string): string | undefined {
    const policy = type === "policy" ? this.#policies.get(name) : undefined;
    const expression = policy && validationsOf(policy)[validationIndex(policy, object, message)]?.expression;
    const paths = [...(expression ?? "").matchAll(FIELD_READ)].map(([, path = ""]) => path.replaceAll("?", ""));
    const longest = paths.reduce((a, b) => (b.length > a.length ? b : a), "");
    const parent = longest.slice(0, longest.lastIndexOf(".") + 1);
    return longest && paths.every((path) => path.startsWith(parent) || parent.startsWith(path)) ? longest : undefined;
  }
}

/** The index of the validation that gave a message, or -1 if that cannot be told. */
function validationIndex(policy: KubeObject, object: KubeObject | undefined, message: string): number {
  const validations = validationsOf(policy);
  if (validations.length === 1) return 0;
  const said = validations.filter((validation) => couldSay(validation, message));
  // Libraries repeat a validation, message and all, for each kind that holds a Pod.
  const namesKind = ({ expression = "" }: Validation): boolean => literalsIn(expression).includes(object?.kind ?? "");
  const [only, other] = said.length > 1 ? said.filter(namesKind) : said;
  return only && !other ? validations.indexOf(only) : -1;
}

function couldSay({ message, expression, messageExpression }: Validation, said: string): boolean {
  const [longest] = literalsIn(messageExpression ?? "").sort((a, b) => b.length - a.length);
  return [message, expression, longest].some((text) => text?.trim() && said.includes(text.trim()));
}

function literalsIn(expression: string): string[] {
  return [...expression.matchAll(/'([^']*)'|"([^"]*)"/g)].map(([, single, double]) => single ?? double ?? "");
}

function ruleField(policy: KubeObject, object: KubeObject | undefined, message: string): string {
  const index = validationIndex(policy, object, message);
  return index === -1 ? "metadata.name" : `spec.validations[${index}]`;
}

function validationsOf({ spec }: KubeObject): Validation[] {
  return (spec as { validations?: Validation[] }).validations ?? [];
}
