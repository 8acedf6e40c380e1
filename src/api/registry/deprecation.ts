import type { KindSchema } from "../../schema/schemas.ts";

/** Every request for a deprecated version gets this, reads too. */
export function deprecationOf({ apiVersion, kind, definition, deprecation }: KindSchema): string | undefined {
  if (definition?.deprecated) return definition.deprecationWarning ?? `${apiVersion} ${kind} is deprecated`;
  return deprecation && `${apiVersion} ${kind} is deprecated`;
}
