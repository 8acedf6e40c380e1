import { joinPath } from "../../kube/field-errors.ts";
import { isObject, type JsonObject } from "../../kube/json.ts";
import { didYouMean } from "../../kube/suggest.ts";
import type { ValidateContext } from "../../pipeline/plugin.ts";
import { inspectPartial } from "../../schema/decode/inspect.ts";

/** Checks the objects that one resource embeds. */
export class DefinitionChecker {
  readonly #context: ValidateContext;
  readonly #hasTemplates: boolean;

  constructor(context: ValidateContext, { hasTemplates }: { hasTemplates: boolean }) {
    this.#context = context;
    this.#hasTemplates = hasTemplates;
  }

  /** A Go template or an encrypted value, which may turn into any type. */
  readonly isTemplate = (value: unknown): boolean =>
    this.#hasTemplates && typeof value === "string" && (value.includes("{{") || value.includes("$ocm_encrypted:"));

  refuse(field: string, message: string, reason?: string): void {
    this.#context.deny(message, { code: 422, field, reason });
  }

  /** Refuses `value`, unless it is a template. */
  mistyped(field: string, value: unknown, expected: string): void {
    if (value === undefined || value === null || value === "") {
      this.refuse(field, `is required: expected ${expected}`, "FieldValueRequired");
    } else if (!this.isTemplate(value)) this.refuse(field, `expected ${expected}`, "FieldValueTypeInvalid");
  }

  /** Field names and types only. An unused body earns warnings at most. */
  check(field: string, definition: unknown, { isBodyUsed = true } = {}): void {
    if (isObject(definition)) this.#checkObject(field, definition, isBodyUsed);
    else this.mistyped(field, definition, "a Kubernetes object");
  }

  #checkObject(field: string, definition: JsonObject, isBodyUsed: boolean): void {
    const [apiVersion, kind] = ["apiVersion", "kind"].map((key) => this.#text(`${field}.${key}`, definition[key]));
    if (!apiVersion || !kind) return;

    const { schemas, warn } = this.#context;
    const schema = schemas.find(apiVersion, kind);
    // The policy may be meant for another cluster, which has other kinds.
    if (!schema) {
      warn(`${field}: not checked, as no schema is known for ${apiVersion} ${kind}`);
      return;
    }

    const { unknownFields, typeErrors } = inspectPartial(schema.root, definition, this.isTemplate);
    for (const { path, suggestion } of unknownFields) {
      const message = `${kind} has no such field${didYouMean(suggestion)}`;
      if (isBodyUsed) this.refuse(joinPath([field, path]), message);
      else warn(`${joinPath([field, path])}: ${message}`);
    }
    if (!isBodyUsed) return;
    for (const fault of typeErrors) {
      this.refuse(joinPath([field, fault.field ?? ""]), fault.message, "FieldValueTypeInvalid");
    }
  }

  #text(field: string, value: unknown): string | undefined {
    if (typeof value === "string" && value) return value;
    this.mistyped(field, value, "a string");
    return undefined;
  }
}
