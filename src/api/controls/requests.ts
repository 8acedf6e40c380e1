import * as v from "valibot";
import { checkShape } from "../../options/check.ts";
import { fields, oneOf, wholeNumber } from "../../options/shapes.ts";
import { outdated, type Refusal, refusal } from "../errors.ts";
import type { Attributes, Target } from "../request.ts";

const MOST_REQUESTS = 10_000;
const VERBS = ["get", "list", "watch", "create", "update", "patch", "delete", "deletecollection"] as const;

/** A client's request. Those of the built-in controllers are not recorded, and never fail on demand. */
export interface RecordedRequest extends Target {
  /** The username. */
  readonly user: string;
  /** The HTTP status of the answer. */
  readonly code: number;
}

/** Picks the requests that have all of these values. `resource` is a plural without its group, such as `deployments`. */
export type RequestFilter = Partial<RecordedRequest>;

export interface Fault extends Omit<RequestFilter, "code"> {
  /** 409 is a conflict, and 429 comes with `Retry-After: 1`. */
  readonly code: number;
  /** How many requests fail. 1 unless given, and it may be `Infinity`. */
  readonly times?: number;
}

/** What a test knows of the clients' requests, and does to them. */
export class Requests {
  readonly #recorded: { readonly attributes: Attributes; readonly code: number }[] = [];
  readonly #faults = new Set<{ readonly filter: RequestFilter; readonly code: number; left: number }>();

  record(attributes: Attributes, code: number): void {
    // Dropping the oldest half at once keeps this cheap.
    if (this.#recorded.length === 2 * MOST_REQUESTS) this.#recorded.splice(0, MOST_REQUESTS);
    this.#recorded.push({ attributes, code });
  }

  find(filter: RequestFilter = {}): RecordedRequest[] {
    checkShape(fields({ ...filterKeys(), code: v.optional(wholeNumber(100, 599)) }), filter, "requests");
    return this.#recorded
      .slice(-MOST_REQUESTS)
      .map(({ attributes, code }) => ({ ...attributes, user: attributes.user.username ?? "", code }))
      .filter((request) => matches(request, filter));
  }

  /** Returns a function that takes the fault back. */
  inject(fault: Fault): () => void {
    const count = v.optional(
      v.union([wholeNumber(1), v.literal(Number.POSITIVE_INFINITY)], "expected a count from 1 up"),
    );
    checkShape(fields({ ...filterKeys(), code: wholeNumber(400, 599), times: count }), fault, "fail");
    const { code, times = 1, ...filter } = fault;
    const entry = { filter, code, left: times };
    this.#faults.add(entry);
    return () => void this.#faults.delete(entry);
  }

  /** Throws if the request is to fail. */
  intercept(attributes: Attributes): void {
    for (const fault of this.#faults) {
      if (!matches({ ...attributes, user: attributes.user.username }, fault.filter)) continue;
      if (--fault.left === 0) this.#faults.delete(fault);
      throw refusalFor(fault.code, attributes);
    }
  }

  clear(): void {
    this.#recorded.length = 0;
    this.#faults.clear();
  }
}

/** A slip in a filter would match nothing, and a test that expects nothing would pass. */
function filterKeys(): v.ObjectEntries {
  const texts = ["group", "version", "subresource", "namespace", "name", "path", "user"];
  return {
    ...Object.fromEntries(texts.map((key) => [key, v.optional(v.string())])),
    verb: v.optional(oneOf(VERBS)),
    resource: v.optional(v.pipe(v.string(), v.regex(/^[a-z0-9-]*$/, "expected a plural alone, such as deployments"))),
  };
}

function matches(request: RequestFilter, filter: RequestFilter): boolean {
  return Object.entries(filter).every(
    ([key, value]) => value === undefined || request[key as keyof RequestFilter] === value,
  );
}

function refusalFor(code: number, target: Target): Refusal {
  if (code === 409) return outdated(target, target.name);
  return refusal(code, "the test has made this request fail", code === 429 ? { retryAfterSeconds: 1 } : undefined);
}
