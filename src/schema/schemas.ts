import type { Cause } from "../kube/field-errors.ts";
import type { GroupVersionKind, GroupVersionResource } from "../kube/objects.ts";
import type { DefinitionVersion } from "./definition.ts";
import type { Schema } from "./node.ts";
import type { Deprecation, MetaType } from "./pack.ts";

/** One served version of a kind. */
export interface KindSchema extends GroupVersionKind, GroupVersionResource {
  readonly apiVersion: string;
  readonly namespaced: boolean;
  /** Defined by a CRD, rather than built into the API server. */
  readonly custom: boolean;
  readonly singular: string;
  readonly listKind: string;
  readonly shortNames: readonly string[];
  readonly categories: readonly string[];
  /** As discovery names them: `create`, `deletecollection`, `watch` and so on. */
  readonly verbs: readonly string[];
  /** Such as `status` and `scale`. */
  readonly subResources: readonly string[];
  readonly subResourceKinds: readonly SubResourceKind[];
  /** False for the alpha and beta APIs that a server has to be told to serve. */
  readonly servedByDefault: boolean;
  /** Of a built-in kind that is deprecated by now. */
  readonly deprecation: Deprecation | undefined;
  /** Sent only to a subresource of other kinds, as Scale and Eviction are. `resource` is then that subresource. */
  readonly isSubResource: boolean;
  /** The version of the CRD that defines a custom kind. */
  readonly definition: DefinitionVersion | undefined;
  /** Unpacked on first use. */
  readonly root: Schema;
  /** Gives `root` for one look: a CRD's is converted anew, and not kept. */
  unpack(): Schema;
  /** The version in which a custom resource is stored, if that is another one and no webhook converts to it. */
  readonly storedAs: KindSchema | undefined;
}

/** A subresource, with the kind that is sent to it. */
export interface SubResourceKind extends GroupVersionKind {
  readonly name: string;
  readonly verbs: readonly string[];
}

/** The kinds of a pack and of the loaded CRDs. */
export interface Schemas {
  find(apiVersion: string, kind: string): KindSchema | undefined;
  /** Every served version of a resource. */
  versionsOf(group: string, resource: string): readonly KindSchema[];
  /** Every kind that is a resource of its own, in the order of discovery. */
  all(): readonly KindSchema[];
  /** A type that all groups share, such as `DeleteOptions`. A pack of format 1 has only `ObjectMeta`. */
  meta(name: MetaType): Schema | undefined;
}

export interface UnknownField {
  /** As the server writes it: `spec.containers[0].imagee`. */
  readonly path: string;
  readonly suggestion: string | undefined;
}

export interface Decoded<T> {
  /** A copy, as the server would write it back. Of no use when there are `typeErrors`. */
  readonly object: T;
  /** Values that the server could not read at all: it answers 400. Each has a `field`. */
  readonly typeErrors: readonly Cause[];
  readonly unknownFields: readonly UnknownField[];
}
