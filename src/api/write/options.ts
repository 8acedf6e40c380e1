import { FieldErrors } from "../../kube/field-errors.ts";
import { copy, type JsonObject } from "../../kube/json.ts";
import type { FieldValidation } from "../../kube/request.ts";
import { flagOf, refuseOptions } from "../registry/query.ts";
import { type ApiRequest, PATCH_TYPES } from "../request.ts";

const FIELD_VALIDATIONS = ["Ignore", "Strict", "Warn"];
const MAX_MANAGER_LENGTH = 128;
const UNPRINTABLE = /[\p{C}\p{Zl}\p{Zp}]/gu;
const OPTIONS_KINDS: Record<string, string> = {
  create: "CreateOptions",
  update: "UpdateOptions",
  patch: "PatchOptions",
};

export interface WriteOptions {
  readonly dryRun: boolean;
  readonly fieldValidation: FieldValidation;
  readonly manager: string;
  readonly isApply: boolean;
  readonly force: boolean;
  /** As admission sees them, but for their kind. */
  readonly given: JsonObject;
}

export function writeOptionsOf({ verb, query, body, userAgent }: ApiRequest): WriteOptions {
  const dryRun = query.getAll("dryRun");
  const fieldManager = query.get("fieldManager") || undefined;
  const fieldValidation = query.get("fieldValidation") || undefined;
  const isApply = verb === "patch" && body.mediaType === PATCH_TYPES.apply;

  const errors = new FieldErrors();
  if (isApply && !fieldManager) errors.required("fieldManager", "an apply must name its manager");
  if (verb === "patch" && !isApply && query.has("force")) errors.forbidden("force", "only an apply can be forced");
  if (fieldManager && fieldManager.length > MAX_MANAGER_LENGTH) errors.tooLong("fieldManager", MAX_MANAGER_LENGTH);
  if (fieldManager?.match(UNPRINTABLE)) errors.invalid("fieldManager", fieldManager, "expected printable characters");
  const stage = dryRun.find((each) => each !== "All");
  if (stage !== undefined) errors.notSupported("dryRun", stage, ["All"]);
  if (fieldValidation && !FIELD_VALIDATIONS.includes(fieldValidation)) {
    errors.notSupported("fieldValidation", fieldValidation, FIELD_VALIDATIONS);
  }
  refuseOptions(OPTIONS_KINDS[verb] as string, errors);

  return {
    dryRun: dryRun.length > 0,
    fieldValidation: (fieldValidation ?? "Warn") as FieldValidation,
    manager: fieldManager ?? userAgent.replace(/\/.*/s, "").replace(UNPRINTABLE, "").slice(0, MAX_MANAGER_LENGTH),
    isApply,
    force: flagOf(query, "force") ?? false,
    given: copy({ dryRun: dryRun.length > 0 ? dryRun : undefined, fieldManager, fieldValidation }),
  };
}
