import type { Secret } from "../../../src/config/schema.ts";
import { clusterNames } from "../../../src/config/settings.ts";
import type { Callers } from "../../../src/http/callers.ts";
import { messageOf } from "../../../src/kube/status.ts";
import { readCredential } from "../project/reader.ts";
import type { Context } from "./context.ts";

interface Held {
  readonly secrets: readonly Secret[];
  readonly path: readonly string[];
  values: readonly string[];
}

/** Each cluster's callers, by its name, with secrets that follow their files. Throws if one cannot be read. */
export function loadCallers({ project, env, server, reloads }: Context): Map<string | undefined, Callers> {
  const callers = new Map<string | undefined, Callers>();
  const lists: Held[] = [];

  for (const name of clusterNames(project.config)) {
    const given = project.settings(name).callers;
    if (!given) continue;
    const path = name === undefined ? ["callers"] : ["clusters", name, "callers"];
    if (given.clientNames && !server.tls?.clientCa) {
      throw new Error(`${project.placeOf([...path, "clientNames"])}: needs server.tls.clientCa, to verify them`);
    }
    const hold = (sort: "tokens" | "secretPaths"): Callers["tokens"] => {
      const secrets = given[sort];
      if (!secrets) return undefined;
      const held: Held = { secrets, path: [...path, sort], values: [] };
      lists.push(held);
      return () => held.values;
    };
    callers.set(name, { tokens: hold("tokens"), secretPaths: hold("secretPaths"), clientNames: given.clientNames });
  }

  // A file that is gone, empty or unusable revokes its own secret, and does not hold up the rotation of the others.
  const readAll = (): void => {
    const faults: string[] = [];
    for (const held of lists) {
      held.values = held.secrets.flatMap((secret, index) => {
        try {
          return readCredential(project, secret, env);
        } catch (error) {
          faults.push(`${project.placeOf([...held.path, index])}: ${messageOf(error)}`);
          return [];
        }
      });
    }
    if (faults.length > 0) throw new Error(faults.join("\n"));
  };

  const files = lists.flatMap(({ secrets }) => secrets.flatMap(({ file }) => (file ? [project.path(file)] : [])));
  const watch = reloads.watch(files);
  readAll();
  if (files.length > 0) reloads.follow("credentials", watch, readAll);
  return callers;
}
