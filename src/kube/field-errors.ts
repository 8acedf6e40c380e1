import { stringifyJson } from "./json-text.ts";

/** One fault, as it appears in a Status's `details.causes`. */
export interface Cause {
  reason?: string;
  field?: string;
  message: string;
}

/** A field's name, a list index, a dotted run such as `a.b`, a map key as `[key]`, or "" for the current field. */
export type PathStep = string | number;

const SHOWN_LENGTH = 80;

/** Goes through an object's fields. It keeps one stack of steps, and joins them into a path only when asked. */
export class FieldWalk {
  readonly #steps: PathStep[] = [];

  /** Checks the field at `step`, if it is present. */
  at<T>(step: PathStep, value: T | undefined | null, check: (value: T, walk: this) => void): void {
    if (value === undefined || value === null) return;
    this.#steps.push(step);
    check(value, this);
    this.#steps.pop();
  }

  /** Checks each item of the list at `step`. */
  each<T>(
    step: PathStep,
    items: readonly T[] | undefined | null,
    check: (item: T, walk: this, index: number) => void,
  ): void {
    if (!items) return;
    const indexSlot = this.#steps.push(step, 0) - 1;
    for (let index = 0; index < items.length; index++) {
      this.#steps[indexSlot] = index;
      check(items[index] as T, this, index);
    }
    this.#steps.pop();
    this.#steps.pop();
  }

  /** The full path of `step` under the current field. */
  path(step: PathStep = ""): string {
    return joinPath([...this.#steps, step]);
  }
}

/** Collects an object's faults. */
export class FieldErrors extends FieldWalk {
  readonly causes: Cause[] = [];
  /** As `isSentEmpty`, by a path from the object's root. */
  readonly isSentEmptyAt: (path: string) => boolean;

  constructor(isSentEmptyAt: (path: string) => boolean = () => false) {
    super();
    this.isSentEmptyAt = isSentEmptyAt;
  }

  /** Decoding drops an empty list or map, but a few of the server's rules tell one from none. */
  isSentEmpty(step: PathStep): boolean {
    return this.isSentEmptyAt(this.path(step));
  }

  required(step: PathStep, detail?: string): void {
    this.add("FieldValueRequired", step, detail ? `Required value: ${detail}` : "Required value");
  }

  invalid(step: PathStep, value: unknown, detail: string): void {
    this.add("FieldValueInvalid", step, `Invalid value${shown(value)}: ${detail}`);
  }

  typeInvalid(step: PathStep, value: unknown, detail: string): void {
    this.add("FieldValueTypeInvalid", step, `Invalid value${shown(value)}: ${detail}`);
  }

  notSupported(step: PathStep, value: unknown, supported: readonly unknown[]): void {
    const choices = supported.map(stringifyJson).join(", ");
    this.add("FieldValueNotSupported", step, `Unsupported value${shown(value)}: expected one of ${choices}`);
  }

  duplicate(step: PathStep, value: unknown): void {
    this.add("FieldValueDuplicate", step, `Duplicate value${shown(value)}`);
  }

  notFound(step: PathStep, value: unknown, detail: string): void {
    this.add("FieldValueNotFound", step, `Not found${shown(value)}: ${detail}`);
  }

  forbidden(step: PathStep, detail: string): void {
    this.add("FieldValueForbidden", step, `Forbidden: ${detail}`);
  }

  tooLong(step: PathStep, most: number, unit = "bytes"): void {
    this.add("FieldValueTooLong", step, `Too long: expected at most ${most} ${unit}`);
  }

  tooMany(step: PathStep, count: number, most: number): void {
    this.add("FieldValueTooMany", step, `Too many: ${count}: expected at most ${most} items`);
  }

  add(reason: string, step: PathStep, message: string): void {
    this.causes.push({ reason, field: this.path(step), message });
  }
}

/** A key that is no plain word goes in brackets: `metadata.labels[example.com/team]`. */
export function printPath(steps: readonly PathStep[]): string {
  return joinPath(
    steps.map((step) => (typeof step === "number" || /^[A-Za-z_][\w-]*$/.test(step) ? step : `[${step}]`)),
  );
}

export function joinPath(steps: readonly PathStep[]): string {
  let path = "";
  for (const step of steps) {
    if (typeof step === "number") path += `[${step}]`;
    else path += path && step && !step.startsWith("[") ? `.${step}` : step;
  }
  return path;
}

/** Whether the value at a path of fields and indexes is `[]` or `{}`. */
export function isEmptyAt(root: unknown, path: string): boolean {
  let value = root;
  for (const step of path.match(/[^.[\]]+/g) ?? []) value = Object(value)[step];
  return typeof value === "object" && value !== null && Object.keys(value).length === 0;
}

/** Scalars only, and short: an object could be huge, or hold a secret. Pass `undefined` to show nothing. */
function shown(value: unknown): string {
  if (value === undefined || (typeof value === "object" && value !== null)) return "";
  const isLong = typeof value === "string" && value.length > SHOWN_LENGTH;
  return `: ${stringifyJson(isLong ? `${value.slice(0, SHOWN_LENGTH)}…` : value)}`;
}
