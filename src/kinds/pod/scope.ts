import type { PodSpec, Volume } from "../../../schemas/types/core-v1.ts";
import type { ObjectMeta } from "../../../schemas/types/meta-v1.ts";
import type { Server } from "../strategy.ts";

/** A rule that stored objects may predate. The server waives it for an update if the old object broke it too. */
export type WaivableRule =
  | "affinity-selector-values"
  | "container-restart-policy"
  | "devices-without-user-namespace"
  | "host-network-without-user-namespace"
  | "host-sysctls"
  | "image-reference"
  | "init-resize-policy"
  | "init-resize-without-restart"
  | "local-token-path"
  | "no-comparing-tolerations"
  | "no-restart-of-all"
  | "node-affinity-values"
  | "positive-sleep"
  | "recursive-selinux-policy"
  | "spread-selector"
  | "strict-dns-searches"
  | "strict-env-names"
  | "sys-admin-escalates"
  | "whole-huge-pages";

/** What the check of one part of a pod spec needs to know about the rest. */
export interface PodScope {
  readonly spec: PodSpec;
  /** The Pod's own metadata. Absent for a template. */
  readonly pod: ObjectMeta | undefined;
  readonly server: Server;
  /** The valid ones. */
  readonly volumes: Map<string, Volume>;
  /** Valid or not. Few Pods need it, so it is filled on first use. */
  allVolumes?: ReadonlyMap<string, Volume>;
  /** The names in `spec.resourceClaims`, if there are any. */
  readonly claimNames: ReadonlySet<string> | undefined;
  /** Ask only once the rule is broken: the answer may take a check of the old object. */
  enforces(rule: WaivableRule): boolean;
}
