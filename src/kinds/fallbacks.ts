import { pathSegmentFault } from "../kube/names.ts";
import { defineKind } from "./define-kind.ts";
import { defineStatus } from "./define-status.ts";

/** A kind without rules of its own is held only to what every object's metadata must satisfy. */
export const metadataOnly = /* @__PURE__ */ defineKind({ name: pathSegmentFault, allowsBareFinalizers: true });

export const statusOnly = /* @__PURE__ */ defineStatus({ allowsBareFinalizers: true });
