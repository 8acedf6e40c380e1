import { FieldErrors } from "../../kube/field-errors.ts";
import { copy, equal, type JsonObject, setKey } from "../../kube/json.ts";
import { dnsSubdomainFault, pathSegmentFault } from "../../kube/names.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { dottedPath } from "../../schema/decode/findings.ts";
import type { DefinitionVersion } from "../../schema/definition.ts";
import type { KindSchema } from "../../schema/schemas.ts";
import { selectiveWalk } from "../../schema/select.ts";
import { raiseGeneration } from "../generation.ts";
import { checkMetadata, checkMetadataUpdate, isBareFinalizer } from "../metadata.ts";
import type { Strategy, Write } from "../strategy.ts";
import { checkEmbeddedResource } from "./embedded.ts";
import { listTypeCheck } from "./list-types.ts";
import { Correlation } from "./ratchet.ts";
import { compileRules } from "./rules/check.ts";
import { checkReplicas, checkSelector, scaleAlone } from "./scale.ts";
import { compileValidator } from "./validator.ts";

type Strategies = Readonly<Record<"whole" | "status" | "scale", Strategy>>;

const compiled = new WeakMap<KindSchema, Strategies>();

/** What the API server does with a custom resource, once decoding has pruned and defaulted it. */
export function customRules(kind: KindSchema, subResource = ""): Strategy {
  let rules = compiled.get(kind);
  if (!rules) compiled.set(kind, (rules = compile(kind)));
  return subResource === "status" || subResource === "scale" ? rules[subResource] : rules.whole;
}

function compile(kind: KindSchema): Strategies {
  const { root } = kind;
  const { subresources } = kind.definition as DefinitionVersion;
  const { scale, status: hasStatus } = subresources ?? {};
  const faultsOf = compileValidator(root);
  const checkRules = compileRules(root);
  const checkLists = selectiveWalk(root, listTypeCheck);
  const checkEmbedded = selectiveWalk(root, (node) =>
    node.objectMeta && node !== root ? checkEmbeddedResource : undefined,
  );

  function checkContent(object: JsonObject, errors: FieldErrors, write: Write<KubeObject>, isStatus: boolean): void {
    const old = write.old as JsonObject | undefined;
    const correlation =
      old && write.server.gates.CRDValidationRatcheting ? new Correlation(root, object, old) : undefined;
    for (const { path, ownerDepth, report } of faultsOf(object, write.server.gates)) {
      if (isStatus && (path[0] !== "status" || ownerDepth === 0)) continue;
      // The old object was converted to this version, so its type only seems unchanged.
      const top = isStatus ? 1 : 0;
      const depth = path[top] === "apiVersion" || path[top] === "kind" ? top : ownerDepth;
      if (!correlation?.isUnchangedAt(path.slice(0, depth))) report(errors, dottedPath(path));
    }
    if (isStatus) for (const cause of errors.causes) cause.field ??= "status";
    if (scale?.specReplicasPath && !isStatus) checkReplicas(object, scale.specReplicasPath, errors);
    if (scale?.statusReplicasPath) checkReplicas(object, scale.statusReplicasPath, errors);
    if (scale?.labelSelectorPath) checkSelector(object, scale.labelSelectorPath, errors);
    if (!isStatus) checkEmbedded?.(object, errors);

    // One repeat anywhere in the old object forgives all in the new.
    const oldErrors = new FieldErrors();
    if (old) checkLists?.(old, oldErrors);
    if (oldErrors.causes.length === 0) checkLists?.(object, errors);
    checkRules?.(object, old, correlation, errors, (message) => write.warn(message));
  }

  const rulesFor = (isStatus: boolean): Strategy => ({
    prepare(object, write) {
      if (isStatus) keepAllButStatus(object, write.old);
      else prepare(object, write, Boolean(hasStatus));
    },
    check(object, errors, write) {
      const { old } = write;
      errors.at("metadata", object.metadata, (metadata) => {
        checkMetadata(metadata, old ? pathSegmentFault : dnsSubdomainFault, errors);
        if (old) checkMetadataUpdate(metadata, old.metadata, errors);
      });
      checkContent(object as JsonObject, errors, write, isStatus);
    },
    warnings: warnOfFinalizers,
  });
  return {
    whole: rulesFor(false),
    status: rulesFor(true),
    scale: scaleAlone(kind, faultsOf, checkRules !== undefined),
  };
}

function prepare(object: KubeObject, write: Write<KubeObject>, hasStatus: boolean): void {
  const { old } = write;
  if (hasStatus && old?.status !== undefined) object.status = copy(old.status);
  else if (hasStatus) delete object.status;

  if (!old || !equal({ ...object, metadata: null }, { ...old, metadata: null })) raiseGeneration(object, old);
}

function keepAllButStatus(object: KubeObject, old: KubeObject | undefined): void {
  if (!old) return;
  for (const name in object) if (name !== "status") delete object[name];
  for (const name in old) if (name !== "status") setKey(object, name, copy(old[name]));
}

function warnOfFinalizers({ metadata }: KubeObject, write: Write<KubeObject>): void {
  const existing = new Set(write.old?.metadata.finalizers);
  for (const finalizer of new Set(metadata.finalizers)) {
    if (existing.has(finalizer) || !isBareFinalizer(finalizer)) continue;
    write.warn(`"${finalizer}" could clash with another's: name it like "example.com/cleanup"`, "metadata.finalizers");
  }
}
