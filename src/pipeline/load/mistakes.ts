// Slips in what a user loads. Each would otherwise leave a rule that never runs, or runs where it should not.
import { isObject } from "../../kube/json.ts";
import { KIND_NAME, parseKindName } from "../../kube/objects.ts";
import type { Notice } from "../../kube/resource-error.ts";
import { didYouMean, suggest } from "../../kube/suggest.ts";
import type { Schemas } from "../../schema/schemas.ts";
import type { Rollout, Step } from "../hooks/chain.ts";
import { destinationOf } from "../match/subresources.ts";
import type { Match, Plugin } from "../plugin.ts";
import { OPERATIONS } from "../write/admit-request.ts";

const MATCH_LISTS = ["kinds", "operations", "subResources", "rules"] satisfies (keyof Match)[];
const MATCH_KEYS = [...MATCH_LISTS, "matchPolicy", "namespaceSelector", "objectSelector"] satisfies (keyof Match)[];

export function checkKeys(given: object, known: readonly string[], what: string): void {
  const unknown = Object.keys(given).find((key) => !known.includes(key));
  if (unknown === undefined) return;
  throw new Error(
    `"${unknown}" is no ${what}${didYouMean(suggest(unknown, known)) || `: expected ${known.join(", ")}`}`,
  );
}

export function checkIsPlugin(plugin: unknown): void {
  if (isObject(plugin) && typeof plugin.name === "string" && plugin.name) return;
  const hint = typeof plugin === "function" ? `: call it, as in ${plugin.name}()` : "";
  throw new Error(`a plugin must be an object with a name${hint}`);
}

export function checkPlugin(plugin: Plugin): void {
  const { match = {}, reads = [] } = plugin;
  if (!plugin.mutate && !plugin.validate && !plugin.setup) throw new Error("it needs a mutate or a validate function");
  checkKeys(match, MATCH_KEYS, "key of match");
  const notList = MATCH_LISTS.find((key) => !Array.isArray(match[key] ?? []));
  if (notList || !Array.isArray(reads)) throw new Error(`${notList ? `match.${notList}` : "reads"} must be a list`);

  for (const name of [...(match.kinds ?? []), ...reads]) checkKindName(name);
  for (const operation of match.operations ?? []) checkChoice(operation, OPERATIONS, "operation");
  checkChoice(match.matchPolicy, ["Exact", "Equivalent"], "matchPolicy");
  checkChoice(plugin.failurePolicy, ["Fail", "Ignore"], "failurePolicy");
  checkChoice(plugin.reinvocationPolicy, ["Never", "IfNeeded", "AfterAnyChange"], "reinvocationPolicy");
}

export function checkKindName(name: string): void {
  if (KIND_NAME.test(name)) return;
  throw new Error(`"${name}" is no kind: write apiVersion/Kind, such as v1/Pod or apps/v1/Deployment`);
}

function checkChoice(value: unknown, choices: readonly unknown[], what: string): void {
  if (value === undefined || choices.includes(value)) return;
  throw new Error(`"${value}" is no ${what}: expected ${choices.join(", ")}`);
}

/** What is probably a slip, but may be meant for another cluster or a later update. */
export function likelySlips(steps: readonly Step[], rollout: Rollout, schemas: Schemas): Notice[] {
  const plugins = steps.filter(({ actor }) => actor.type === "plugin").map(({ plugin }) => plugin);
  const problems = [
    ...strayNames(steps, rollout),
    ...sharedNames(plugins),
    ...plugins.flatMap((plugin) => unservedKinds(plugin, schemas)),
  ];
  return problems.map((message) => ({ message }));
}

function strayNames(steps: readonly Step[], { modes, exemptions }: Rollout): string[] {
  const known = new Set(steps.map(({ actor }) => actor.name));
  const named = new Set([...Object.keys(modes), ...exemptions.flatMap(({ plugins }) => plugins ?? [])]);
  return [...named]
    .filter((name) => !known.has(name))
    .map((name) => {
      const hint = didYouMean(suggest(name, known));
      return `a mode or exemption names "${name}", but no such policy or plugin is loaded${hint}`;
    });
}

function sharedNames(plugins: readonly Plugin[]): string[] {
  const names = plugins.map(({ name }) => name);
  const repeated = new Set(names.filter((name, index) => names.indexOf(name) < index));
  return [...repeated].map((name) => `several plugins are named "${name}": modes and metrics cannot tell them apart`);
}

/** Only in Kubernetes' own groups: a webhook needs no CRD for the kinds that it matches. */
function unservedKinds({ name, match }: Plugin, schemas: Schemas): string[] {
  return (match?.kinds ?? []).flatMap((text) => {
    const named = parseKindName(text);
    if (named.group.includes(".") || destinationOf(named)) return [];
    const known = schemas.all();
    if (known.some(({ group, kind }) => group === named.group && kind === named.kind)) return [];
    const kinds = known.map(({ kind }) => kind);
    const meant = kinds.includes(named.kind) ? named.kind : suggest(named.kind, kinds);
    const found = known.find(({ kind }) => kind === meant);
    const hint = didYouMean(found && `${found.apiVersion}/${found.kind}`);
    return `plugin "${name}" matches ${text}, but Kubernetes has no such kind${hint}`;
  });
}
