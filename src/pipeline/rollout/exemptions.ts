import { type Awaitable, after } from "../../kube/awaitable.ts";
import { matchesAnyGlob } from "../../kube/glob.ts";
import { isNamespaces } from "../../kube/objects.ts";
import { compileSelector, type LabelTest, type Selector } from "../../kube/selector.ts";
import { isKind } from "../match/match.ts";
import { namespaceLabels, readsOnlyName, type Subject } from "../match/selectors.ts";

/**
 * Lets requests past policies and plugins. A request must meet every condition given, and one entry of each list.
 * Entries may be globs, with `*` and `?`.
 */
export interface Exemption {
  /** Goes into the audit annotation. */
  readonly reason: string;
  /** Names of policies and plugins. Absent means all of them, except the in-tree plugins. */
  readonly plugins?: readonly string[];
  readonly namespaces?: readonly string[];
  /** Never covers an object that has no namespace. */
  readonly namespaceSelector?: Selector;
  /** As `apiVersion/Kind`; the version may be `*`. */
  readonly kinds?: readonly string[];
  /** Labels of the object. Whoever may write the object may also set these. */
  readonly labels?: { readonly [key: string]: string };
  readonly users?: readonly string[];
  /** Groups of the user. */
  readonly groups?: readonly string[];
  readonly names?: readonly string[];
  /** A date or an RFC 3339 time, from which the exemption no longer holds. */
  readonly expires?: string;
}

// Stands for the end of a name that is yet to be generated. Only a wildcard matches it.
const UNKNOWN_SUFFIX = "\0".repeat(5);

export class LoadedExemption {
  readonly given: Exemption;
  readonly expiresAt: number;
  readonly needsNamespace: boolean;
  readonly #selectsObject: LabelTest;
  readonly #selectsNamespace: LabelTest | undefined;
  #isExpiryReported = false;

  constructor(given: Exemption) {
    const { expires, labels, namespaceSelector } = given;
    this.given = given;
    this.expiresAt = expires === undefined ? Number.POSITIVE_INFINITY : Date.parse(expires);
    this.needsNamespace = !readsOnlyName(namespaceSelector);
    this.#selectsObject = compileSelector({ matchLabels: labels });
    this.#selectsNamespace = namespaceSelector && compileSelector(namespaceSelector);
  }

  /** Whether the request meets its conditions, whatever the date. */
  covers(subject: Subject): Awaitable<boolean> {
    const { namespaces, kinds, users, groups, names } = this.given;
    const { request, object, oldObject } = subject;
    const { username = "", groups: memberships = [] } = request.userInfo;
    const metadata = (object ?? oldObject)?.metadata;
    const name = request.name || metadata?.name || `${metadata?.generateName ?? ""}${UNKNOWN_SUFFIX}`;
    return (
      (!namespaces || isListed(namespaces, request.namespace)) &&
      (!kinds || kinds.some((kind) => isKind(kind, request))) &&
      (!users || matchesAnyGlob(users, username)) &&
      (!groups || memberships.some((group) => matchesAnyGlob(groups, group))) &&
      (!names || matchesAnyGlob(names, name)) &&
      this.#selectsObject(metadata?.labels) &&
      this.#coversNamespace(subject)
    );
  }

  /** What to tell the operator, the first time that it is found to have expired. */
  expiryNotice(now: Date): string | undefined {
    if (this.#isExpiryReported || now.getTime() < this.expiresAt) return undefined;
    this.#isExpiryReported = true;
    return `${this.describeExpiry()}, and no longer lets anything past: remove or renew it`;
  }

  describeExpiry(): string {
    return `the exemption ${JSON.stringify(this.given.reason)} expired on ${this.given.expires}`;
  }

  #coversNamespace(subject: Subject): Awaitable<boolean> {
    const selects = this.#selectsNamespace;
    if (!selects) return true;
    const { request, oldObject } = subject;
    // By its stored labels, so that a Namespace cannot exempt itself in the write that sets them.
    if (isNamespaces(request.resource)) return oldObject !== undefined && selects(oldObject.metadata?.labels);
    return request.namespace !== "" && after(namespaceLabels(subject, this.needsNamespace), selects);
  }
}

/** `*` means every namespace, and not the objects that have none. */
function isListed(namespaces: readonly string[], namespace: string): boolean {
  return namespace === "" ? namespaces.includes("") : matchesAnyGlob(namespaces, namespace);
}
