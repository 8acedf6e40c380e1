// Some values are there only when a manifest is deployed: Flux's variables, and what SOPS has encrypted. The object is
// judged with a stand-in for each, and a fault that may be the stand-in's does not count.
import type { PathStep } from "../../kube/field-errors.ts";
import { isObject, type Json, type JsonObject } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { fieldOf, type Schema } from "../../schema/node.ts";
import type { Judgement, Remark } from "../judgement.ts";
import { stepsOf } from "../manifests/field-path.ts";
import type { RuleBook } from "../results/rules.ts";

export interface StoodIn {
  readonly object: KubeObject;
  readonly unknown: readonly Unknown[];
}

interface Unknown {
  readonly path: readonly PathStep[];
  readonly isText: boolean;
}

const WORD = "unknown-value";
const PLACEHOLDER = /\$\{[A-Za-z_][^{}\n]*\}/g;
const ENCRYPTED = /^ENC\[AES256_GCM,.*\]$/s;

export function isEncrypted({ sops }: KubeObject): boolean {
  return isObject(sops) && typeof sops.mac === "string";
}

export function isEncryptedValue(value: unknown): boolean {
  return typeof value === "string" && ENCRYPTED.test(value);
}

/** The object with a value of the right type for each that is unknown, and without SOPS's own field. */
export function withStandIns(written: KubeObject, root: Schema | undefined, hasPlaceholders: boolean): StoodIn {
  const unknown: Unknown[] = [];
  const hasCiphers = isEncrypted(written);
  const filled = (text: string): string => {
    if (hasCiphers && ENCRYPTED.test(text)) return WORD;
    return hasPlaceholders ? text.replace(PLACEHOLDER, WORD) : text;
  };

  function visit(value: Json, schema: Schema | undefined, path: PathStep[]): Json | undefined {
    if (Array.isArray(value)) return value.map((item, index) => visit(item, schema?.items, [...path, index]) ?? item);
    if (isObject(value)) {
      const entries = Object.entries(value).map(([key, item = null]) => {
        if (filled(key) !== key) unknown.push({ path: [...path, filled(key)], isText: true });
        return [filled(key), visit(item, fieldOf(schema, key), [...path, filled(key)])];
      });
      return Object.fromEntries(entries.filter(([, item]) => item !== undefined));
    }
    if (typeof value !== "string" || filled(value) === value) return value;
    const standIn = standInFor(schema, filled(value));
    unknown.push({ path, isText: schema?.type === "string" || schema?.type === "bytes" });
    return standIn;
  }

  const { sops: _, ...plain } = written;
  return { object: visit((hasCiphers ? plain : written) as JsonObject, root, []) as KubeObject, unknown };
}

function standInFor(schema: Schema | undefined, text: string): Json | undefined {
  if (schema?.source?.enum) return schema.source.enum[0];
  switch (schema?.type) {
    case "integer":
    case "number":
    case "int-or-string":
      return schema.source?.minimum ?? 1;
    case "quantity":
      return "1";
    case "boolean":
      return false;
    case "bytes":
      return btoa(WORD);
    case "object":
    case "array":
    case "time":
    case "micro-time":
      return undefined;
    default:
      return text;
  }
}

/** Drops what was said of an unknown value itself, and turns a denial that may depend on one into a warning. */
export function excused(judgement: Judgement, { object, unknown }: StoodIn, rules: RuleBook): Judgement {
  const findings = judgement.findings.flatMap((finding): Remark[] => {
    const { by, field, template, severity, message } = finding;
    const steps = field ? stepsOf(object, template ? `${template}.${field}` : field) : [];
    const isAboutOne = unknown.some(({ path }) => startsWith(steps, path)) && finding.reason !== "UnknownField";
    if (by.type === "server" && (isAboutOne || (message.includes(WORD) && by.name !== "decoding"))) return [];
    if (severity !== "error" || !(isAboutOne || unknown.some((each) => mayBearOn(each, finding, steps, rules))))
      return [finding];
    return [{ ...finding, severity: "warning", message: `${message} (unchecked, as a value is not known here)` }];
  });
  const isCleared = judgement.verdict === "denied" && !findings.some(({ severity }) => severity === "error");
  return { ...judgement, findings, ...(isCleared && { verdict: "admitted" }) };
}

function mayBearOn({ path, isText }: Unknown, finding: Remark, steps: PathStep[], rules: RuleBook): boolean {
  const { by, reason, message, field } = finding;
  const [key = "", parent = ""] = path.filter((step) => typeof step === "string").reverse();
  if (by.type === "server") {
    if (by.name !== "rules" || reason === "FieldValueRequired" || steps.length === 0) return false;
    // A number is held against its neighbours, as a request is against its limit.
    const isAmount = parent === "limits" || parent === "requests";
    const isNear = startsWith(steps, path.slice(0, isAmount ? -2 : -1)) && steps.length <= path.length;
    return (!isText && isNear) || (startsWith(path, steps) && (steps.length > 1 || message.includes(key)));
  }
  if (message.includes(WORD) || (field && steps.length > 0 && startsWith(path, steps))) return true;
  const words = new Set(`${message} ${rules.textOf(finding)}`.split(/[^\w/-]+/));
  if (parent === "data" || parent === "stringData") return words.has("data");
  return key.split(".").every((part) => words.has(part)) && (!["name", "value"].includes(key) || words.has(parent));
}

function startsWith(steps: readonly PathStep[], start: readonly PathStep[]): boolean {
  return start.length <= steps.length && start.every((step, index) => step === steps[index]);
}
