export { type Admission, type AdmissionOptions, createAdmission } from "./admission.ts";
export type { ClusterReader } from "./cluster/reader.ts";
export type { Kinds, KubeObject } from "./kube/objects.ts";
export type { Status } from "./kube/status.ts";
export type { AdmitRequest } from "./pipeline/admit-request.ts";
export type { AdmissionEvent } from "./pipeline/events.ts";
export { definePlugin, type Plugin } from "./pipeline/plugin.ts";
export type { AdmitResult } from "./pipeline/result.ts";
export type { SchemaPack } from "./schema/pack.ts";
