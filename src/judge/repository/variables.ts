// Flux's `postBuild`: variables in the shell's notation, replaced in the text that kustomize built.
import { getKey, type JsonObject } from "../../kube/json.ts";

export interface Variables {
  /** These override those of `sources`. */
  readonly given: JsonObject;
  /** ConfigMaps and Secrets in `namespace`. A later one overrides an earlier. */
  readonly sources: readonly { readonly kind: string; readonly name: string }[];
  readonly namespace: string | undefined;
}

/** A ConfigMap's data, if the inputs say what it is. */
export type FindSettings = (name: string, namespace: string | undefined) => JsonObject | undefined;

const EXPRESSION = /\$\$|\$\{([A-Za-z_]\w*)((?:[^{}\n]|\$\{[^{}\n]*\})*)\}/g;
const OPTED_OUT = /^\s+kustomize\.toolkit\.fluxcd\.io\/substitute: ["']?disabled/m;

/** Replaces what can be known in one document. A variable that only the cluster has is left as it is written. */
export function substituter({ given, sources, namespace }: Variables, find: FindSettings): (text: string) => string {
  // What a Secret holds is never used, as a message might then show it.
  const found = sources.map(({ kind, name }) => (kind === "ConfigMap" ? find(name, namespace) : undefined));
  const layers = [...found, given];
  const isComplete = !found.includes(undefined);

  function expand(text: string): string {
    return text.replace(EXPRESSION, (whole, name: string | undefined, operation: string) => {
      if (name === undefined) return "$";
      const value = layers.map((layer) => getKey(layer, name)).findLast((each) => each !== undefined);
      const known = value === undefined ? undefined : String(value ?? "").replaceAll("\n", "");
      const [, fallback] = /^(?::[=-]|=)(.*)/.exec(operation) ?? [];
      if (fallback !== undefined) return known || expand(fallback);
      return known === undefined && !isComplete ? whole : (transformed(known ?? "", operation) ?? whole);
    });
  }
  return (text) => (OPTED_OUT.test(text) ? text : expand(text));
}

/** `undefined` for an operation that is not known here, which leaves the value unchecked. */
function transformed(value: string, operation: string): string | undefined {
  if (operation === "") return value;
  if (operation === "^^") return value.toUpperCase();
  if (operation === ",,") return value.toLowerCase();
  const [, start, length] = /^:(\d+)(?::(\d+))?$/.exec(operation) ?? [];
  if (start) return value.slice(Number(start), length ? Number(start) + Number(length) : undefined);
  const [, all, from, to = ""] = /^\/(\/?)([^/#%$\\][^/$\\]*)\/([^$\\]*)$/.exec(operation) ?? [];
  if (!from) return undefined;
  return all ? value.replaceAll(from, to) : value.replace(from, to);
}
