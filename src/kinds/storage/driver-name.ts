import type { FieldErrors, PathStep } from "../../kube/field-errors.ts";
import { dnsSubdomainFault } from "../../kube/names.ts";

/** The name of a CSI driver: a short DNS name, in any case. */
export function checkDriverName(step: PathStep, name: string | undefined, errors: FieldErrors): void {
  if (!name) errors.required(step);
  else if (name.length > 63) errors.tooLong(step, 63);
  const fault = dnsSubdomainFault(name?.toLowerCase() ?? "");
  if (fault) errors.invalid(step, name ?? "", fault);
}
