import { getKey, isObject, type JsonObject } from "../../kube/json.ts";
import { stringifyJson } from "../../kube/json-text.ts";
import { type KubeObject, kindNameOf, parseKindName } from "../../kube/objects.ts";
import type { Finding } from "../../pipeline/findings.ts";
import { hasReadSecrets } from "../../pipeline/hooks/secrets.ts";
import { isDefinition } from "../../pipeline/load/resources.ts";
import type { Plugin } from "../../pipeline/plugin.ts";
import { isPolicyResource } from "../../plugins/engines.ts";
import { childOf, stepsOf } from "../manifests/field-path.ts";
import { FROM_CATALOG } from "../repository/catalog-schema.ts";
import type { Rule } from "./result.ts";

/** `file:line:column` of a field of a loaded resource. */
export type PlaceOfResource = (resource: KubeObject, field: string) => string | undefined;

type Cited = Pick<Finding, "by" | "source">;

// A test of `object.kind` only chooses the objects that the rest applies to.
const FIELD_READ = /\bobject\.\??(?!kind\b|apiVersion\b)([\w.?]+)/g;
const TITLES = { "in-tree": "admission plugin", policy: "policy", plugin: "plugin" };
const SERVER_STEPS: Record<string, string> = {
  allocation: "",
  apply: "",
  "dry-run": "the cluster's dry run",
  input: "",
  request: "",
  schema: "",
};

/** Says where rules come from, and what they are made of. */
export class RuleBook {
  readonly #kubernetes: string;
  readonly #place: PlaceOfResource;
  readonly #plugins: readonly Plugin[];
  /** By name, and by `Kind/name`. */
  readonly #policies = new Map<string, KubeObject>();
  readonly #definitions = new Map<string, KubeObject>();

  constructor(version: string, resources: readonly KubeObject[], plugins: readonly Plugin[], place: PlaceOfResource) {
    this.#kubernetes = `Kubernetes ${version}`;
    this.#plugins = plugins;
    this.#place = place;
    for (const resource of resources) {
      const { kind, metadata, spec } = resource;
      const { group, names } = (spec ?? {}) as JsonObject;
      if (isDefinition(resource) && isObject(names)) this.#definitions.set(`${group}/${names.kind}`, resource);
      if (!isPolicyResource(resource) || kind.endsWith("Binding")) continue;
      this.#policies.set(`${kind}/${metadata.name}`, resource).set(`${metadata.name}`, resource);
    }
  }

  /** The rule behind something that was said or done about `object`. */
  find(cited: Cited, object?: KubeObject): Rule {
    const { type, name } = cited.by;
    const id = `${type}/${name}`;
    if (type !== "server") {
      const policy = this.#policyOf(cited);
      const source = policy && this.#place(policy, cited.source?.field ?? "metadata.name");
      return { id, description: `${TITLES[type]} ${name}`, source };
    }
    if (name in SERVER_STEPS || !object) return { id, description: SERVER_STEPS[name] ?? name };
    const { group, kind } = parseKindName(kindNameOf(object));
    const definition = this.#definitions.get(`${group}/${kind}`);
    const what = name === "decoding" ? "schema" : name;
    if (!definition) return { id, description: `${this.#kubernetes} ${what}` };
    if (getKey(definition.metadata.labels, FROM_CATALOG) !== undefined) {
      return { id, description: `the catalogue's ${kind}, which may be older than the cluster's` };
    }
    return { id, description: `CRD ${definition.metadata.name}`, source: this.#place(definition, "metadata.name") };
  }

  /** A policy names no field, but its expression may be about just one. */
  likelyField(cited: Cited): string | undefined {
    const expression = String(childOf(this.#partOf(cited), "expression"));
    const paths = [...expression.matchAll(FIELD_READ)].map(([, path = ""]) => path.replaceAll("?", ""));
    const longest = paths.reduce((a, b) => (b.length > a.length ? b : a), "");
    const parent = longest.slice(0, longest.lastIndexOf(".") + 1);
    return longest && paths.every((path) => path.startsWith(parent) || parent.startsWith(path)) ? longest : undefined;
  }

  /** A policy's rule with the variables that it may use, or the code of a plugin's hooks. */
  textOf(cited: Cited): string {
    const { type, name } = cited.by;
    const plugin = type === "plugin" ? this.#plugins.find((each) => each.name === name) : undefined;
    if (plugin) return `${plugin.mutate} ${plugin.validate}`;
    const spec = this.#policyOf(cited)?.spec;
    const text = spec ? stringifyJson(this.#partOf(cited) ?? spec) : "";
    return text.includes("variables.") ? text + stringifyJson(childOf(spec, "variables") ?? null) : text;
  }

  /** The plugins that have read a Secret so far. */
  secretReaders(): Plugin[] {
    return this.#plugins.filter(hasReadSecrets);
  }

  /** Whether a message is written out in its rule, and so is the same for every object. */
  isLiteral(finding: Finding): boolean {
    const { message } = finding;
    const text = this.textOf(finding);
    const expression = String(childOf(this.#partOf(finding), "expression")).trim();
    const quotations = [JSON.stringify(message), `'${message}'`, `\`${message}\``];
    return message === `failed expression: ${expression}` || quotations.some((quoted) => text.includes(quoted));
  }

  #policyOf({ by, source }: Cited): KubeObject | undefined {
    if (by.type !== "policy") return undefined;
    return (source && this.#policies.get(`${source.kind}/${source.name}`)) ?? this.#policies.get(by.name);
  }

  #partOf(cited: Cited): unknown {
    const policy = this.#policyOf(cited);
    return policy && cited.source && stepsOf(policy, cited.source.field).reduce<unknown>(childOf, policy);
  }
}
