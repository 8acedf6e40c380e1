import type { FieldErrors } from "../kube/field-errors.ts";
import { copy, type JsonObject } from "../kube/json.ts";
import { pathSegmentFault } from "../kube/names.ts";
import type { KubeObject, ObjectHeader } from "../kube/objects.ts";
import type { Gate, Gates } from "../release/gates.ts";
import { Advice } from "./advice/advice.ts";
import { isUnchanged } from "./checks/changes.ts";
import { raiseGeneration } from "./generation.ts";
import { checkFinalizerDomain, checkMetadata, checkMetadataUpdate } from "./metadata.ts";
import type { Strategy, Write } from "./strategy.ts";

/** What sets one built-in kind apart. `defineKind` adds the handling of metadata, status and generation. */
export interface KindDefinition<T> extends Omit<Strategy<T>, "check" | "warnings" | "isUnstored"> {
  /** Says what is wrong with a name or, if `isPrefix`, with a `generateName`. */
  name(name: string, isPrefix: boolean, object: T, write: Write<T>): string | undefined;
  /** Most kinds hold an update's `generateName` only to the rule for path segments, and more do with each release. */
  readonly checksNameOnUpdate?: boolean | { readonly until: Gate };
  /** A finalizer needs no domain. */
  readonly allowsBareFinalizers?: boolean;
  /** The status of a new object. With it, an update keeps the old status. */
  readonly status?: JsonObject;
  /** The part of the object whose change raises `generation`. Without it, the kind keeps no count. */
  generation?(object: T): unknown;
  /** The gate without which no count is kept. */
  readonly generationGate?: Gate;
  /** Runs after the status is reset, and before the generation is counted. */
  prepare?(object: T, write: Write<T>): void;
  /** What the server checks before all else, metadata included. It stops there if that finds a fault. */
  precheck?(object: T, errors: FieldErrors, write: Write<T>): void;
  /** Runs on create and on update. Paths start at the object's root. */
  check?(object: T, errors: FieldErrors, write: Write<T>): void;
  /** Runs on update, after `check`. */
  checkUpdate?(object: T, old: T, errors: FieldErrors, write: Write<T>): void;
  /** Runs if no fault was found. */
  warnings?(object: T, advice: Advice, write: Write<T>): void;
}

export function defineKind<T extends ObjectHeader = KubeObject>(kind: KindDefinition<T>): Strategy {
  const strategy: Strategy<T & { status?: unknown }> = {
    defaults: kind.defaults,
    warnings: kind.warnings && ((object, write) => kind.warnings?.(object, new Advice(write), write)),
    refusal: kind.refusal,
    checkDeletion: kind.checkDeletion,
    takes: kind.takes,
    subresources: kind.subresources,

    prepare(object, write) {
      const { old } = write;
      if (kind.status) object.status = copy(old?.status ?? kind.status);
      kind.prepare?.(object, write);

      if (!kind.generation || (kind.generationGate && !write.server.gates[kind.generationGate])) return;
      if (!old || !isUnchanged(kind.generation(object), kind.generation(old))) raiseGeneration(object, old);
    },

    check(object, errors, write) {
      const { old } = write;
      kind.precheck?.(object, errors, write);
      if (errors.causes.length > 0) return;
      const nameFault = old && !checksName(kind, write.server.gates) ? pathSegmentFault : kind.name;
      errors.at("metadata", object.metadata, (metadata) => {
        checkMetadata(metadata, (name, isPrefix = false) => nameFault(name, isPrefix, object, write), errors);
        if (!kind.allowsBareFinalizers) errors.each("finalizers", metadata.finalizers, checkFinalizerDomain);
        if (old) checkMetadataUpdate(metadata, old.metadata, errors);
      });
      kind.check?.(object, errors, write);
      if (old) kind.checkUpdate?.(object, old, errors, write);
    },
  };
  // A table of kinds hands each kind only its own objects.
  return strategy as unknown as Strategy;
}

function checksName(
  { checksNameOnUpdate: when = false }: Pick<KindDefinition<never>, "checksNameOnUpdate">,
  gates: Gates,
): boolean {
  return typeof when === "boolean" ? when : !gates[when.until];
}

/** A kind that the server answers or obeys, and does not keep. The usual rules for metadata do not apply. */
export function defineUnstored<T extends ObjectHeader>(
  kind: Pick<KindDefinition<T>, "defaults" | "refusal" | "check">,
): Strategy {
  return { check() {}, ...kind, isUnstored: true } as unknown as Strategy;
}
