import type { ObjectMeta, OwnerReference } from "../../schemas/types/meta-v1.ts";
import type { FieldErrors } from "../kube/field-errors.ts";
import { dnsLabelFault, maskFinalHyphen, pathSegmentFault, qualifiedNameFault } from "../kube/names.ts";
import { checkImmutable } from "./checks/changes.ts";
import { checkAnnotations, checkLabels } from "./checks/labels.ts";
import { checkName, checkNonNegative } from "./checks/values.ts";

const STANDARD_FINALIZERS = ["kubernetes", "orphan", "foregroundDeletion"];
const IMMUTABLE_FIELDS = [
  "name",
  "namespace",
  "uid",
  "creationTimestamp",
  "deletionTimestamp",
  "deletionGracePeriodSeconds",
] as const;

/** Says what is wrong with an object's name or, if `isPrefix`, with its `generateName`. */
type ObjectNameRule = (name: string, isPrefix?: boolean) => string | undefined;

/** What holds for every object, built-in or custom. Paths start inside `metadata`. */
export function checkMetadata(metadata: ObjectMeta, nameRule: ObjectNameRule, errors: FieldErrors): void {
  const { name, generateName, namespace } = metadata;
  const prefixFault =
    generateName && (nameRule(maskFinalHyphen(generateName), true) ?? pathSegmentFault(generateName, true));
  if (prefixFault) errors.invalid("generateName", generateName, prefixFault);
  if (name) checkName("name", name, nameRule, errors);
  else errors.required("name", "set name or generateName");
  if (namespace) checkName("namespace", namespace, dnsLabelFault, errors);

  checkNonNegative("generation", metadata.generation, errors);
  errors.at("labels", metadata.labels, checkLabels);
  errors.at("annotations", metadata.annotations, checkAnnotations);
  errors.at("ownerReferences", metadata.ownerReferences, checkOwners);
  errors.at("finalizers", metadata.finalizers, checkFinalizers);
}

/** What an update adds to `checkMetadata`. */
export function checkMetadataUpdate(metadata: ObjectMeta, old: ObjectMeta, errors: FieldErrors): void {
  for (const field of IMMUTABLE_FIELDS) checkImmutable(field, metadata[field], old[field], errors);
  if (!old.deletionTimestamp) return;
  const existing = new Set(old.finalizers);
  const added = metadata.finalizers?.find((finalizer) => !existing.has(finalizer));
  if (added !== undefined) {
    errors.forbidden("finalizers", `"${added}" cannot be added while the object is being deleted`);
  }
}

export function isBareFinalizer(finalizer: string): boolean {
  return !finalizer.includes("/") && !STANDARD_FINALIZERS.includes(finalizer);
}

/** Most built-in kinds insist on this. Custom resources do not. */
export function checkFinalizerDomain(finalizer: string, errors: FieldErrors): void {
  if (!isBareFinalizer(finalizer)) return;
  errors.invalid("", finalizer, 'expected a finalizer with a domain, such as "example.com/cleanup"');
}

// The server leaves the index out of these paths.
function checkOwners(owners: OwnerReference[], errors: FieldErrors): void {
  let controllers = 0;
  for (const { apiVersion, kind, name, uid, controller } of owners) {
    if (!/^(?:[^/]*\/)?[^/]+$/.test(apiVersion ?? "")) {
      errors.invalid("apiVersion", apiVersion, 'expected the owner\'s API version, such as "apps/v1"');
    }
    if (!kind) errors.invalid("kind", kind, "expected the owner's kind");
    if (!name) errors.invalid("name", name, "expected the owner's name");
    if (!uid) errors.invalid("uid", uid, "expected the owner's uid");
    if (kind === "Event" && (apiVersion === "v1" || apiVersion === "/v1")) {
      errors.invalid("", name, "an Event cannot be an owner");
    }
    if (controller && ++controllers > 1) errors.invalid("", name, "only one owner can have controller: true");
  }
}

function checkFinalizers(finalizers: string[], errors: FieldErrors): void {
  for (const finalizer of finalizers) checkName("", finalizer, qualifiedNameFault, errors);
  if (finalizers.includes("orphan") && finalizers.includes("foregroundDeletion")) {
    errors.invalid("", undefined, 'expected "orphan" or "foregroundDeletion", not both');
  }
}

/** The metadata in the template of a claim. Paths start inside it. */
export function checkClaimTemplateMetadata(metadata: ObjectMeta, errors: FieldErrors): void {
  const { labels, annotations, ...others } = metadata;
  errors.at("labels", labels, checkLabels);
  errors.at("annotations", annotations, checkAnnotations);
  const present = Object.entries(others).flatMap(([field, value]) => (value === null ? [] : field));
  const empty = ["finalizers", "ownerReferences", "managedFields"].filter((field) => errors.isSentEmpty(field));
  for (const field of [...present, ...empty]) {
    // The server lowers only the first letter of its own name for the field.
    errors.forbidden(field === "uid" ? "uID" : field, "only labels and annotations can be set here");
  }
}
