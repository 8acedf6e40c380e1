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

const SHORTEST_SECRET = 16;

export const TOO_SHORT = `a credential needs at least ${SHORTEST_SECRET} characters: make one with openssl rand -hex 32`;

/** Nothing slows down a caller who guesses, so length is the only guard. */
export function isStrong(secret: string): boolean {
  return secret.length >= SHORTEST_SECRET;
}

export function hasCredentials(callers: Callers | undefined): callers is Callers {
  return Object.values(callers ?? {}).some((secrets) => typeof secrets === "function" || secrets?.length > 0);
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
  // A function may give a secret that no check of the options has seen.
  return found && isStrong(offered);
}

/** Its time depends on the length of `offered` alone. Hono's equivalent hashes first, and so is asynchronous. */
function isSame(offered: string, secret: string): boolean {
  let difference = offered.length ^ secret.length;
  for (let i = 0; i < offered.length; i++) difference |= offered.charCodeAt(i) ^ secret.charCodeAt(i % secret.length);
  return difference === 0;
}
