import type {
  CustomResourceColumnDefinition,
  CustomResourceSubresourceScale,
} from "../../../schemas/types/apiextensions-v1.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import { equal, getKey } from "../../kube/json.ts";
import { dns1035LabelFault } from "../../kube/names.ts";
import type { Schema } from "../../schema/node.ts";
import type { ExpressionWrite } from "../checks/expressions.ts";
import { byteLength, checkName } from "../checks/values.ts";
import { checkBesideStatus, checkRootSchema } from "./root-schema.ts";
import type { Node, Version } from "./types.ts";

const COLUMN_TYPES = ["boolean", "date", "integer", "number", "string"];
const COLUMN_FORMATS = ["byte", "date", "date-time", "double", "float", "int32", "int64", "password"];
const MOST_SELECTABLE_FIELDS = 8;

/** Paths start inside `spec`. */
export function checkVersions(
  versions: Version[],
  objectMeta: Schema,
  write: ExpressionWrite,
  errors: FieldErrors,
): void {
  if (new Set(versions.map(({ name }) => name)).size < versions.length) {
    errors.invalid("versions", undefined, "expected each version to have a name of its own");
  }
  if (versions.filter(({ storage }) => storage).length !== 1) {
    errors.invalid("versions", undefined, "expected exactly one version with storage: true");
  }
  errors.each("versions", versions, checkVersion);
  const [first] = versions;
  if (!first) return;
  if (first.name) checkName("version", first.name, dns1035LabelFault, errors);

  /** The server checks once, and reports directly under `spec`, what is the same in every version. */
  function checkPart(
    part: keyof Version,
    sharedName: string,
    check: (version: Version, isShared: boolean, index: number) => void,
  ): void {
    const isShared = versions.every((version) => equal(version[part], first?.[part]));
    if (isShared) errors.at(sharedName, first, (version) => check(version, true, 0));
    else {
      errors.each("versions", versions, (version, _, index) =>
        errors.at(part, version, () => check(version, false, index)),
      );
    }
  }

  checkPart("schema", "validation", (version, isShared, index) => {
    const hasStatus = (isShared ? versions : [version]).some(({ subresources }) => subresources?.status);
    errors.at("openAPIV3Schema", schemaOf(version), (schema) => {
      // A shared schema was not sent at the path under which its faults are reported.
      const sentAt = `spec.versions[${index}].schema.openAPIV3Schema`;
      if (hasStatus) checkBesideStatus(schema, sentAt, errors);
      checkRootSchema(schema, objectMeta, write, errors);
    });
  });
  checkPart("subresources", "subresources", ({ subresources }) => errors.at("scale", subresources?.scale, checkScale));
  checkPart("additionalPrinterColumns", "additionalPrinterColumns", ({ additionalPrinterColumns }) => {
    errors.each("", additionalPrinterColumns, checkColumn);
  });
  const sharesSchema = versions.every(({ schema }) => equal(schema, first.schema));
  checkPart("selectableFields", "selectableFields", (version, isShared) => {
    if (!version.selectableFields) return;
    if (isShared === sharesSchema && schemaOf(version)) checkSelectableFields(version, errors);
    else errors.invalid("", undefined, "must be the same in every version if, and only if, the schema is");
  });
}

function schemaOf({ schema }: Version): Node | undefined {
  return schema?.openAPIV3Schema as Node | undefined;
}

function checkVersion(version: Version, errors: FieldErrors): void {
  const { name, deprecated, deprecationWarning: warning } = version;
  checkName("name", name, dns1035LabelFault, errors);
  if (!schemaOf(version)) errors.required("schema.openAPIV3Schema", "every version needs a schema");
  if (warning === undefined) return;
  if (!deprecated) errors.invalid("deprecationWarning", warning, "needs deprecated: true");
  else if (byteLength(warning) > 256 || !/^[\p{L}\p{M}\p{N}\p{P}\p{S} ]+$/u.test(warning)) {
    errors.invalid("deprecationWarning", warning, "expected one line of printable text, of at most 256 bytes");
  }
}

function checkScale(scale: CustomResourceSubresourceScale, errors: FieldErrors): void {
  const checkPath = (field: keyof typeof scale, ...roots: string[]): void => {
    const path = scale[field];
    if (!path && field !== "labelSelectorPath") errors.required(field);
    if (path && !roots.some((root) => path.startsWith(`${root}.`))) {
      errors.invalid(field, path, `expected a path under ${roots.join(" or ")}`);
    }
  };
  checkPath("specReplicasPath", ".spec");
  checkPath("statusReplicasPath", ".status");
  checkPath("labelSelectorPath", ".spec", ".status");
}

function checkColumn({ name, type, format, jsonPath }: CustomResourceColumnDefinition, errors: FieldErrors): void {
  if (!name) errors.required("name");
  if (!type) errors.required("type");
  else if (!COLUMN_TYPES.includes(type)) errors.invalid("type", type, `expected one of ${COLUMN_TYPES.join(", ")}`);
  if (format && !COLUMN_FORMATS.includes(format)) {
    errors.invalid("format", format, `expected one of ${COLUMN_FORMATS.join(", ")}`);
  }
  if (!jsonPath) errors.required("JSONPath");
  else if (!jsonPath.startsWith(".")) errors.invalid("JSONPath", jsonPath, 'expected a path such as ".spec.size"');
}

function checkSelectableFields(version: Version, errors: FieldErrors): void {
  const seen = new Set<string>();
  const fieldOf = (node: Node | undefined, name: string): Node | undefined =>
    (node?.properties ? getKey(node.properties, name) : node?.additionalProperties) as Node | undefined;

  errors.each("", version.selectableFields, ({ jsonPath }) => {
    if (!jsonPath) return errors.required("jsonPath");
    const [lead, ...names] = jsonPath.split(".");
    const field = lead === "" ? names.reduce(fieldOf, schemaOf(version)) : undefined;
    if (!field) {
      return errors.invalid("jsonPath", jsonPath, 'expected the path of a field in the schema, such as ".spec.size"');
    }
    if (names[0] === "metadata" || !["string", "boolean", "integer"].includes(field.type ?? "")) {
      errors.invalid("jsonPath", jsonPath, "expected a string, boolean or integer field outside metadata");
    }
    if (seen.has(jsonPath)) errors.duplicate("jsonPath", jsonPath);
    seen.add(jsonPath);
  });
  if (seen.size > MOST_SELECTABLE_FIELDS) errors.tooMany("", seen.size, MOST_SELECTABLE_FIELDS);
}
