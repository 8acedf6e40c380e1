import type { Container, PodSecurityContext, PodSpec, SecurityContext } from "../../../schemas/types/core-v1.ts";
import type { DeepReadonly } from "../../kube/json.ts";
import type { Gates } from "../../release/gates.ts";

/** A Pod or a pod template, as the checks see it. */
export interface Subject {
  readonly annotations: { readonly [key: string]: string } | undefined;
  readonly spec: DeepReadonly<PodSpec>;
  /** Init, regular and ephemeral. */
  readonly containers: readonly DeepReadonly<Container>[];
  /** The version of the standard: 34 for v1.34. */
  readonly minor: number;
  readonly gates: Gates;
}

export interface Violation {
  /** The API server's name for the check, which people search and alert on. */
  readonly check: string;
  readonly remedy: string;
}

export type Check = (subject: Subject) => Violation | undefined;

/** The settings that both a Pod and a container have. */
type SharedContext = DeepReadonly<PodSecurityContext | SecurityContext>;

/** Names the containers that are at fault, or gives "" if none is. */
export function containersWhere(subject: Subject, isAtFault: (container: DeepReadonly<Container>) => unknown): string {
  return named("container", subject.containers.filter(isAtFault));
}

/** Names the Pod and the containers whose own security context is at fault, or gives "" if none is. */
export function contextsWhere(subject: Subject, isAtFault: (context: SharedContext) => unknown): string {
  const containers = containersWhere(subject, ({ securityContext }) => securityContext && isAtFault(securityContext));
  const { securityContext } = subject.spec;
  if (!securityContext || !isAtFault(securityContext)) return containers;
  return containers ? `the pod and ${containers}` : "the pod";
}

export function named(noun: string, items: readonly { readonly name: string }[]): string {
  if (items.length === 0) return "";
  return `${noun}${items.length > 1 ? "s" : ""} ${items.map(({ name }) => JSON.stringify(name)).join(", ")}`;
}

export function violation(check: string, culprits: string, remedy: string): Violation | undefined {
  return culprits ? { check, remedy: `${culprits}: ${remedy}` } : undefined;
}

/** From v1.25, a Windows Pod need not set what only Linux has. */
export function isExemptAsWindows({ spec, minor }: Subject): boolean {
  return minor >= 25 && spec.os?.name === "windows";
}

/** From v1.35, and before that behind a gate, root in a user namespace does not count as root. */
export function isExemptByUserNamespace({ spec, minor, gates }: Subject): boolean {
  return (minor >= 35 || gates.UserNamespacesPodSecurityStandards) && spec.hostUsers === false;
}
