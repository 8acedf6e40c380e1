import type {
  ResourceAttributes,
  SubjectAccessReviewSpec,
  SubjectAccessReviewStatus,
} from "../../../../schemas/types/authorization-v1.ts";
import type { Awaitable } from "../../../kube/awaitable.ts";
import { dnsLabelFault, dnsSubdomainFault } from "../../../kube/names.ts";
import type { RequestInfo, UserInfo } from "../../../kube/request.ts";
import { awaited } from "../../replay.ts";
import { scanning } from "../../values/meter.ts";
import { Opaque } from "../../values/opaque.ts";
import { trimSpace } from "../../values/text.ts";
import { CelError, type Value } from "../../values/value.ts";
import { forEach, type Library } from "../library.ts";

export type Authorize = (review: SubjectAccessReviewSpec) => Awaitable<SubjectAccessReviewStatus>;

/** A review, as far as an expression has built it up. */
interface Question {
  readonly authorize: Authorize;
  readonly user: UserInfo;
  readonly path?: string;
  readonly resource?: ResourceAttributes;
}

type Check = Opaque<Question>;
type Decision = Opaque<SubjectAccessReviewStatus>;

/** So that an expression can make two checks, but not three. */
const CHECK_COST = 350_000;

/** The bindings of `authorizer` and `authorizer.requestResource`. */
export function authorizerBindings(
  authorize: Authorize,
  request: Pick<RequestInfo, "userInfo" | "resource" | "subResource" | "namespace" | "name">,
): { readonly authorizer: Value; readonly "authorizer.requestResource": Value } {
  const { userInfo: user, resource, subResource: subresource, namespace, name } = request;
  const attributes = { group: resource.group, resource: resource.resource, subresource, namespace, name };
  return {
    authorizer: new Opaque("Authorizer", { authorize, user }),
    "authorizer.requestResource": new Opaque("ResourceCheck", { authorize, user, resource: attributes }),
  };
}

export function authorizerLibrary(): Library {
  return {
    "(Authorizer).serviceAccount(string, string): Authorizer": serviceAccount,
    "(Authorizer).path(string): PathCheck": ({ content }: Check, path: string) =>
      refuseBlank("path", path) ?? new Opaque("PathCheck", { ...content, path }),
    "(Authorizer).group(string): GroupCheck": (check: Check, group: string) => narrowed("GroupCheck", check, { group }),
    "(GroupCheck).resource(string): ResourceCheck": (check: Check, resource: string) =>
      refuseBlank("resource", resource) ?? narrowed("ResourceCheck", check, { resource }),
    ...forEach(["subresource", "namespace", "name"], (field) => ({
      [`(ResourceCheck).${field}(string): ResourceCheck`]: (check: Check, text: string) =>
        narrowed("ResourceCheck", check, { [field]: text }),
    })),
    "(PathCheck).check(string): Decision": { run: decide, cost: () => CHECK_COST },
    "(ResourceCheck).check(string): Decision": { run: decide, cost: () => CHECK_COST },
    "(Decision).allowed(): bool": ({ content }: Decision) => content.allowed === true,
    "(Decision).reason(): string": ({ content }: Decision) => content.reason ?? "",
    "(Decision).errored(): bool": ({ content }: Decision) => Boolean(content.evaluationError),
    "(Decision).error(): string": ({ content }: Decision) => content.evaluationError ?? "",
  };
}

export function authorizerSelectorLibrary(): Library {
  return forEach(["fieldSelector", "labelSelector"], (field) => ({
    [`(ResourceCheck).${field}(string): ResourceCheck`]: {
      run: (check: Check, rawSelector: string) =>
        narrowed("ResourceCheck", check, { [field]: rawSelector && { rawSelector } }),
      cost: (_: Check, selector: string) => 10 + scanning(selector) + 50 * Math.ceil(selector.length / 2),
    },
  }));
}

function refuseBlank(name: string, text: string): CelError | undefined {
  return trimSpace(text) === "" ? new CelError(`${name}() needs text that is not blank`) : undefined;
}

function narrowed(type: string, { content }: Check, attributes: ResourceAttributes): Check {
  return new Opaque<Question>(type, { ...content, resource: { ...content.resource, ...attributes } });
}

function serviceAccount({ content }: Check, namespace: string, name: string): Value {
  const fault = dnsLabelFault(namespace) ?? dnsSubdomainFault(name);
  if (fault) return new CelError(`serviceAccount() takes a namespace and a name: ${fault}`);
  const groups = ["system:serviceaccounts", `system:serviceaccounts:${namespace}`];
  return new Opaque("Authorizer", {
    ...content,
    user: { username: `system:serviceaccount:${namespace}:${name}`, groups },
  });
}

function decide({ content: { authorize, user, path, resource } }: Check, verb: string): Decision {
  const subject = withoutEmpty({ user: user.username, uid: user.uid, groups: user.groups, extra: user.extra });
  const attributes = resource
    ? { resourceAttributes: withoutEmpty({ ...resource, version: "*", verb }) }
    : { nonResourceAttributes: { path, verb } };
  const review = { ...subject, ...attributes };
  const status = awaited(`authorize ${JSON.stringify(review)}`, () => authorize(review));
  return new Opaque(
    "Decision",
    status instanceof CelError ? { allowed: false, evaluationError: status.message } : status,
  );
}

function withoutEmpty(fields: object): object {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value));
}
