import type { FieldErrors } from "../../../kube/field-errors.ts";
import type { PodScope } from "../scope.ts";

const NAMED =
  "ABRT|ALRM|BUS|CHLD|CLD|CONT|FPE|HUP|ILL|INT|IO|IOT|KILL|PIPE|POLL|PROF|PWR|QUIT|SEGV|STKFLT|STOP|SYS|TERM|TRAP|" +
  "TSTP|TTIN|TTOU|URG|USR1|USR2|VTALRM|WINCH|XCPU|XFSZ";
const REAL_TIME = "RTMIN(?:\\+(?:[1-9]|1[0-5]))?|RTMAX(?:-(?:[1-9]|1[0-4]))?";
const SIGNALS = new Map([
  ["linux", new RegExp(`^SIG(?:${NAMED}|${REAL_TIME})$`)],
  ["windows", /^SIG(?:KILL|TERM)$/],
]);

export function checkStopSignal(signal: string, errors: FieldErrors, { spec: { os } }: PodScope): void {
  if (!os) errors.forbidden("", "it needs spec.os.name, as the signals differ between systems");
  else if (SIGNALS.get(os.name)?.test(signal) === false) {
    errors.add("FieldValueNotSupported", "", `expected a signal that ${os.name} has, such as "SIGTERM"`);
  }
}
