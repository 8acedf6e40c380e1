import { requirementsOf, type Selector } from "../kube/selector.ts";
import type { Scope } from "./reader.ts";

/** A scope as an API server is asked for it. An empty text narrows nothing. */
export interface Query {
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
  readonly labels: string;
}

const MOST_WATCHES_A_KIND = 32;
const LABEL_TEXT = /^[\w./-]+$/;

export function queryOf({ kind, namespace = "", name = "", selector }: Scope): Query {
  return { kind, namespace, name, labels: selectorText(selector) };
}

export function keyOf({ kind, namespace, name, labels }: Query): string {
  return JSON.stringify([kind, namespace, name, labels]);
}

/** Whether every object that `inner` asks for is among those of `outer`. */
export function covers(outer: Query, inner: Query): boolean {
  const holds = (part: keyof Query): boolean => outer[part] === "" || outer[part] === inner[part];
  return holds("kind") && holds("namespace") && holds("name") && holds("labels");
}

/** The watches that serve these scopes. Each takes a connection, so very many of one kind give way to wider ones. */
export function watchesFor(scopes: readonly Scope[]): Query[] {
  const queries = scopes.map(queryOf);
  return [...new Set(queries.map(({ kind }) => kind))].flatMap((kind) => {
    const exact = distinct(queries.filter((query) => query.kind === kind));
    if (exact.length <= MOST_WATCHES_A_KIND) return exact;
    const byNamespace = distinct(exact.map(({ namespace }) => queryOf({ kind, namespace })));
    return byNamespace.length <= MOST_WATCHES_A_KIND ? byNamespace : [queryOf({ kind })];
  });
}

export function parametersOf({ name, labels }: Query): { fieldSelector?: string; labelSelector?: string } {
  return {
    fieldSelector: name ? `metadata.name=${name.replace(/[\\,=]/g, "\\$&")}` : undefined,
    labelSelector: labels || undefined,
  };
}

function distinct(queries: readonly Query[]): Query[] {
  const unique = [...new Map(queries.map((query) => [keyOf(query), query])).values()];
  return unique.filter((inner) => !unique.some((outer) => outer !== inner && covers(outer, inner)));
}

/** A requirement whose text could be read as syntax is left out, which only selects more. */
function selectorText(selector: Selector | undefined): string {
  return requirementsOf(selector)
    .filter(({ key, values }) => [key, ...(values ?? [])].every((text) => LABEL_TEXT.test(text)))
    .map(({ key, operator, values }) => {
      if (operator === "Exists") return key;
      return operator === "DoesNotExist" ? `!${key}` : `${key} ${operator.toLowerCase()} (${values?.join(",")})`;
    })
    .sort()
    .join(",");
}
