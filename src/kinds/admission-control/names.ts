import { dnsSubdomainFault } from "../../kube/names.ts";
import type { Write } from "../strategy.ts";

const STATIC_SUFFIX = ".static.k8s.io";

/** The name of a policy, a binding or a webhook configuration. */
export function configurationNameFault(name: string, _: unknown, { old, server }: Write<unknown>): string | undefined {
  const isReserved = server.gates.ManifestBasedAdmissionControlConfig && !old && name.endsWith(STATIC_SUFFIX);
  return isReserved
    ? `"${STATIC_SUFFIX}" is kept for what the API server loads from its own files`
    : dnsSubdomainFault(name);
}
