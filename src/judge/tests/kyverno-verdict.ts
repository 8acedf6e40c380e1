import type { Conclusion } from "../../pipeline/events.ts";
import { failed, type Outcome, PASSED } from "./cases.ts";
import type { Expectation } from "./kyverno-format.ts";
import type { Observation } from "./rig.ts";

const BY_GRAVITY: readonly (Conclusion | undefined)[] = [undefined, "skip", "pass", "fail", "error"];

export function gravest(observations: readonly Observation[]): Observation | undefined {
  const gravity = ({ conclusion }: Observation): number => BY_GRAVITY.indexOf(conclusion);
  return observations.toSorted((a, b) => gravity(b) - gravity(a))[0];
}

/**
 * Where a policy does not match a resource, Kyverno's runner lets any expectation pass. Here only `skip` and `pass` do:
 * the resource does get through.
 */
export function checkVerdict({ result, message }: Expectation, observation: Observation | undefined): Outcome {
  const { conclusion, findings = [], notes = [] } = observation ?? {};
  const said = findings.map((finding) => finding.message);
  const isWarned =
    conclusion !== "error" && findings.length > 0 && findings.every(({ severity }) => severity !== "error");
  const isMet = result === "warn" ? isWarned : result === (conclusion ?? (result === "pass" ? "pass" : "skip"));
  const reasons = (said.length > 0 ? said : notes).join("; ");
  if (!isMet) {
    const got = conclusion ? `got ${conclusion}` : "it does not match the resource";
    return failed(`expected ${result}, but ${got}${reasons && `: ${reasons}`}`);
  }
  if (message && !said.some((text) => text.includes(message))) {
    return failed(
      `expected a message with ${JSON.stringify(message)}, but got ${said.length > 0 ? JSON.stringify(said.join("; ")) : "none"}`,
    );
  }
  return conclusion || result === "skip"
    ? PASSED
    : { ...PASSED, message: "it passes only because the policy does not match" };
}
