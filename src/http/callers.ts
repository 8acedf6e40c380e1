/** A function is asked on every call, so that what it gives can be rotated. */
type Secrets = readonly string[] | (() => readonly string[]);

/** Who may call for one cluster. Any one credential is enough, and several of a sort may be valid at once. */
export interface Callers {
  /** Bearer tokens. */
  readonly tokens?: Secrets;
  /** Common names of client certificates that the server has verified. */
  readonly clientNames?: readonly string[];
  /** A path segment before the route, for clusters that can send neither. A failed call shows it to their users. */
  readonly secretPaths?: Secrets;
}

/** What a request offers as proof. */
export interface Credentials {
  readonly authorization: string | undefined;
  readonly clientName: string | undefined;
  readonly secretPath: string | undefined;
}

/** Whether any credential is given. Throws on one that is not usable, since it would lock the cluster out. */
export function hasCredentials(callers: Callers | undefined, where: string): callers is Callers {
  const given = Object.entries(callers ?? {}).filter(([, secrets]) => secrets !== undefined);
  for (const [sort, secrets] of given) {
    if (!["tokens", "clientNames", "secretPaths"].includes(sort)) {
      throw new Error(`${where}.${sort}: expected tokens, clientNames or secretPaths`);
    }
    const isList = Array.isArray(secrets) && secrets.every((secret) => typeof secret === "string" && secret !== "");
    if (!isList && typeof secrets !== "function") {
      throw new Error(`${where}.${sort}: expected a list of non-empty strings`);
    }
  }
  return given.some(([, secrets]) => typeof secrets === "function" || secrets.length > 0);
}

export function isCaller(callers: Callers, { authorization, clientName, secretPath }: Credentials): boolean {
  const token = authorization?.slice(0, 7).toLowerCase() === "bearer " ? authorization.slice(7).trim() : undefined;
  return (
    isAmong(token, callers.tokens) ||
    isAmong(secretPath, callers.secretPaths) ||
    (clientName !== undefined && (callers.clientNames?.includes(clientName) ?? false))
  );
}

function isAmong(offered: string | undefined, secrets: Secrets = []): boolean {
  if (!offered) return false;
  let found = false;
  for (const secret of typeof secrets === "function" ? secrets() : secrets) found = isSame(offered, secret) || found;
  return found;
}

/** Its time depends on the length of `offered` alone. Hono's equivalent hashes first, and so is asynchronous. */
function isSame(offered: string, secret: string): boolean {
  let difference = offered.length ^ secret.length;
  for (let i = 0; i < offered.length; i++) difference |= offered.charCodeAt(i) ^ secret.charCodeAt(i % secret.length);
  return difference === 0;
}
