import { isStrong, TOO_SHORT } from "../http/callers.ts";
import { getKey } from "../kube/json.ts";
import type { Secret } from "./schema.ts";

export type Variables = { readonly [name: string]: unknown };

/** A secret's value, without the line break that files end in. `read` is absent where there are no files. */
export function secretValue({ env, file }: Secret, variables: Variables, read?: (file: string) => string): string {
  const value = env === undefined ? read?.(file as string) : getKey(variables, env);
  if (typeof value === "string" && value.trim()) return value.trim();
  throw new Error(env === undefined ? `the secret in ${file} is empty` : `the environment variable ${env} is not set`);
}

/** A secret that callers prove themselves with. */
export function credentialValue(secret: Secret, variables: Variables, read?: (file: string) => string): string {
  const value = secretValue(secret, variables, read);
  if (isStrong(value)) return value;
  throw new Error(`the secret in ${secret.env ?? secret.file} is too short: ${TOO_SHORT}`);
}
