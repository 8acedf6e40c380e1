// Postern's side of a comparison, and the count of what agrees.

import { createAdmission } from "../../src/admission.ts";
import { allocatorsRefusal } from "./allocation.ts";
import { compare, type Difference } from "./compare.ts";
import type { Exchange, Setting } from "./exchanges.ts";
import { knownLimit } from "./limits.ts";

/** The cases that share a signature. */
export interface Finding {
  count: number;
  kinds: Set<string>;
  example: Exchange;
  difference: Difference;
  /** Set if the answer depends on something that Postern is documented not to know. */
  limit: string | undefined;
}

export type Report = ReturnType<Awaited<ReturnType<typeof createTally>>["report"]>;

export async function createTally({ version, seed, userInfo, resources, featureGates }: Setting) {
  const admission = await createAdmission({ kubernetesVersion: version, resources, featureGates });
  const sent = { cases: 0, updates: 0, subResources: 0, deletions: 0, custom: 0, policed: 0, admitted: 0, warned: 0 };
  const agreed = { sameVerdict: 0, inFull: 0, wronglyDenied: 0, byAllocator: 0 };
  const findings = new Map<string, Finding>();

  async function differenceIn({ request, server }: Exchange): Promise<Difference | undefined> {
    try {
      const answer = await admission.admit({ ...request, userInfo });
      const refusal = await allocatorsRefusal(admission, { ...request, userInfo });
      if (refusal && answer.allowed) agreed.byAllocator++;
      return compare(request.object, server, refusal ?? answer);
    } catch (error) {
      return compare(request.object, server, { allowed: false, status: { code: "a crash", message: error.stack } });
    }
  }

  function countSent({ request: { operation, subResource, object, oldObject }, server }: Exchange): void {
    const { apiVersion, metadata } = oldObject ?? object;
    sent.cases++;
    if (subResource) sent.subResources++;
    else if (operation === "UPDATE") sent.updates++;
    else if (operation === "DELETE") sent.deletions++;
    if (apiVersion.includes("example.com/")) sent.custom++;
    if (metadata?.labels?.policed) sent.policed++;
    if (server.allowed) sent.admitted++;
    if (server.allowed && server.warnings.length > 0) sent.warned++;
  }

  /** Returns the finding, if this is its first case. */
  async function add(exchange: Exchange): Promise<Finding | undefined> {
    countSent(exchange);
    const difference = await differenceIn(exchange);
    if (!difference?.type.startsWith("wrongly")) agreed.sameVerdict++;
    if (difference?.type === "wrongly denied") agreed.wronglyDenied++;
    if (!difference) agreed.inFull++;
    if (!difference) return undefined;

    const limit = knownLimit(exchange.server);
    const key = limit ? `${difference.type} ${limit}` : difference.signature;
    const finding = findings.get(key) ?? { count: 0, kinds: new Set(), example: exchange, difference, limit };
    findings.set(key, finding);
    finding.kinds.add(exchange.kind);
    return ++finding.count === 1 ? finding : undefined;
  }

  const report = () => ({
    version,
    seed,
    ...sent,
    ...agreed,
    findings: [...findings.values()].sort((a, b) => b.count - a.count),
  });
  return { add, differenceIn, report };
}
