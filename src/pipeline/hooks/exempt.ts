import { isPromise } from "../../kube/awaitable.ts";
import type { Subject } from "../match/selectors.ts";
import type { LoadedExemption } from "../rollout/exemptions.ts";
import type { Step } from "./chain.ts";
import { Lookups } from "./lookups.ts";
import type { Run } from "./run.ts";

// A key of the request's state.
const PATIENCE = {};

/** The reason for which the request is let past the step, if it is. An exemption that has run out is remarked on. */
export async function exemptionFor(run: Run, { actor, plugin, exemptions }: Step): Promise<string | undefined> {
  const { request, object, oldObject } = run;
  const cluster = new Lookups(run, plugin, undefined);
  const subject: Subject = { request, object, oldObject, cluster };
  for (const exemption of exemptions) {
    const isCovered = await covers(run, exemption, subject);
    cluster.noteAssumption(actor);
    if (!isCovered) continue;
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
async function covers(run: Run, exemption: LoadedExemption, subject: Subject): Promise<boolean> {
  try {
    const answer = exemption.covers(subject);
    return isPromise(answer) ? await inTime(run, answer) : answer;
  } catch {
    return false;
  }
}

/** All of a request's exemptions share one wait, for half of its time, so that the rules can still be asked. */
function inTime(run: Run, answer: Promise<boolean>): Promise<boolean> {
  const patience = run.state(PATIENCE, () => ({ ms: (run.deadline - performance.now()) / 2 }));
  const started = performance.now();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const givingUp = new Promise<boolean>((resolve) => {
    timer = setTimeout(() => resolve(false), Math.max(0, patience.ms));
  });
  return Promise.race([answer, givingUp]).finally(() => {
    clearTimeout(timer);
    patience.ms -= performance.now() - started;
  });
}
