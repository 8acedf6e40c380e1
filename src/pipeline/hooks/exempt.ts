import type { Subject } from "../match/selectors.ts";
import type { LoadedExemption } from "../rollout/exemptions.ts";
import type { Step } from "./chain.ts";
import { Lookups } from "./lookups.ts";
import type { Run } from "./run.ts";

/** The reason for which the request is let past the step, if it is. An exemption that has run out is remarked on. */
export async function exemptionFor(run: Run, { actor, plugin, exemptions }: Step): Promise<string | undefined> {
  const { request, object, oldObject } = run;
  const subject: Subject = { request, object, oldObject, cluster: new Lookups(run, plugin, undefined) };
  for (const exemption of exemptions) {
    if (!(await covers(exemption, subject))) continue;
    const now = run.environment.now();
    if (now.getTime() < exemption.expiresAt) {
      run.annotate(`${actor.name}/exempt`, exemption.given.reason);
      return exemption.given.reason;
    }
    run.annotate(`${actor.name}/exemption-expired`, exemption.describeExpiry());
    run.findings?.push({ by: actor, severity: "warning", message: exemption.describeExpiry() });
    const message = exemption.expiryNotice(now);
    if (message) run.observe?.({ type: "notice", message });
  }
  return undefined;
}

/** A Namespace that cannot be read earns no exemption. The rule itself then decides. */
async function covers(exemption: LoadedExemption, subject: Subject): Promise<boolean> {
  try {
    return await exemption.covers(subject);
  } catch {
    return false;
  }
}
