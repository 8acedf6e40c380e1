import { readFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import * as v from "valibot";
import { messageOf } from "../../src/kube/status.ts";
import { parseYaml } from "../../src/yaml/yaml.ts";

// kubectl writes `null` for an empty list, and cannot tell "" from absent.
const text = v.nullish(v.string("expected text"), "");
const list = <Item extends v.GenericSchema>(item: Item) => v.nullish(v.array(item, "expected a list"), []);
const map = <Entries extends v.ObjectEntries>(entries: Entries) => v.object(entries, "expected a map");

const Cluster = map({
  server: text,
  "certificate-authority": text,
  "certificate-authority-data": text,
  "insecure-skip-tls-verify": v.nullish(v.boolean("expected true or false"), false),
  "tls-server-name": text,
  "proxy-url": text,
  extensions: list(map({ name: text, extension: v.optional(v.unknown()) })),
});

const Exec = map({
  apiVersion: text,
  command: text,
  args: list(text),
  env: list(map({ name: text, value: text })),
  installHint: text,
  interactiveMode: text,
  provideClusterInfo: v.nullish(v.boolean("expected true or false"), false),
});

const User = map({
  token: text,
  tokenFile: text,
  "client-certificate": text,
  "client-certificate-data": text,
  "client-key": text,
  "client-key-data": text,
  exec: v.nullish(Exec),
  "auth-provider": v.optional(v.unknown()),
  username: text,
  as: text,
});

const Kubeconfig = map({
  "current-context": text,
  contexts: list(map({ name: text, context: v.nullish(map({ cluster: text, user: text, namespace: text }), {}) })),
  clusters: list(map({ name: text, cluster: v.nullish(Cluster, {}) })),
  users: list(map({ name: text, user: v.nullish(User, {}) })),
});

export type ClusterEntry = v.InferOutput<typeof Cluster>;
export type UserEntry = v.InferOutput<typeof User>;
export type ExecEntry = v.InferOutput<typeof Exec>;
type File = v.InferOutput<typeof Kubeconfig> & { readonly path: string };

const UNSUPPORTED = ["auth-provider", "username", "as"] as const;

/** One context of a kubeconfig. Its paths are absolute. */
export interface Context {
  readonly cluster: ClusterEntry;
  readonly user: UserEntry;
  readonly namespace: string;
}

/** Merges the files as kubectl does: the first to set a name wins, and that entry's paths start from its file. */
export async function loadContext(paths: readonly string[], chosen: string | undefined): Promise<Context> {
  const files = await Promise.all(paths.map(readKubeconfig));
  const fault = (problem: string): Error => new Error(`${paths.join(", ")}: ${problem}`);

  function find<Entry extends { name: string }>(what: string, name: string, entriesOf: (file: File) => Entry[]) {
    const all = files.flatMap((file) => entriesOf(file).map((entry) => ({ ...entry, base: dirname(file.path) })));
    const found = all.find((entry) => entry.name === name);
    if (found) return found;
    throw fault(`there is no ${what} "${name}" (found: ${all.map((entry) => entry.name).join(", ") || "none"})`);
  }

  const name = chosen || files.map((file) => file["current-context"]).find(Boolean);
  if (!name) throw fault("current-context is not set: name a context, or run `kubectl config use-context`");
  const { context } = find("context", name, (file) => file.contexts);
  const { cluster, base } = find("cluster", context.cluster, (file) => file.clusters);
  const owner = context.user ? find("user", context.user, (file) => file.users) : { user: v.parse(User, {}), base };
  const { user } = owner;

  if (!/^https?:\/\//.test(cluster.server)) throw fault(`cluster "${context.cluster}": server must be an https:// URL`);
  // Ignoring one of these would connect by another route, or as someone else.
  const unsupported = [cluster["proxy-url"] && "proxy-url", ...UNSUPPORTED.filter((key) => user[key])].find(Boolean);
  if (unsupported) {
    throw fault(`context "${name}" uses ${unsupported}, which Postern does not support: go through \`kubectl proxy\``);
  }

  cluster["certificate-authority"] &&= resolve(base, cluster["certificate-authority"]);
  for (const key of ["tokenFile", "client-certificate", "client-key"] as const) {
    user[key] &&= resolve(owner.base, user[key]);
  }
  // A bare command is looked up on PATH.
  if (user.exec && /[/\\]/.test(user.exec.command)) user.exec.command = resolve(owner.base, user.exec.command);
  return { cluster, user, namespace: context.namespace || "default" };
}

async function readKubeconfig(path: string): Promise<File> {
  const source = await readText(path).catch((cause: NodeJS.ErrnoException) => {
    throw cause.code === "ENOENT" ? new Error(`${path}: there is no such kubeconfig`, { cause }) : cause;
  });
  let document: unknown;
  try {
    document = parseYaml(source);
  } catch (error) {
    throw new Error(`${path}: ${messageOf(error)}`);
  }
  const result = v.safeParse(Kubeconfig, document ?? {});
  if (result.success) return { ...result.output, path };
  const [issue] = result.issues;
  throw new Error(`${path}: ${v.getDotPath(issue) ?? "not a kubeconfig"}: ${issue.message}`);
}

export async function readText(path: string): Promise<string> {
  return legacyHookDecode(await readFile(path));
}
