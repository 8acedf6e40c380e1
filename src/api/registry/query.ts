import type { FieldErrors } from "../../kube/field-errors.ts";
import { invalid, refusal } from "../errors.ts";

/** Anything but `0` and `false` is true, even nothing. */
export function flagOf(query: URLSearchParams, name: string): boolean | undefined {
  const text = query.get(name);
  return text === null ? undefined : !/^(0|false)$/i.test(text);
}

export function integerOf(query: URLSearchParams, name: string): number | undefined {
  const text = query.get(name);
  if (text === null) return undefined;
  if (/^[-+]?\d{1,19}$/.test(text)) return Number(text);
  throw refusal(400, `${name}: expected an integer, not ${JSON.stringify(text)}`);
}

export function refuseOptions(kind: string, { causes }: FieldErrors): void {
  if (causes.length > 0) throw invalid({ group: "meta.k8s.io", kind }, "", causes);
}
