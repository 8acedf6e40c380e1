import { type Awaitable, after } from "../../kube/awaitable.ts";
import type { DeepReadonly } from "../../kube/json.ts";
import { isNamespaces, type ObjectHeader } from "../../kube/objects.ts";
import type { RequestInfo } from "../../kube/request.ts";
import {
  compileSelector,
  type Labels,
  type LabelTest,
  NAME_LABEL,
  type Selector,
  selectsEverything,
} from "../../kube/selector.ts";
import { PlainFailure } from "../hooks/secrets.ts";
import type { Cluster } from "../plugin.ts";

// The options of a CONNECT have no metadata.
type Labelled = DeepReadonly<Partial<ObjectHeader>> | undefined;

export interface Subject {
  readonly request: RequestInfo;
  readonly object: Labelled;
  readonly oldObject: Labelled;
  readonly cluster: Cluster;
}

/** Why the selectors leave a request out, or `undefined` if they take it. */
export type SelectorTest = (subject: Subject) => Awaitable<string | undefined>;

interface Selectors {
  readonly namespaceSelector?: Selector;
  readonly objectSelector?: Selector;
}

/** The API server's reading of the two selectors. Gives `undefined` when there is nothing to test. */
export function compileSelectors({ namespaceSelector, objectSelector }: Selectors): SelectorTest | undefined {
  const objectTest = selectsEverything(objectSelector) ? undefined : compileSelector(objectSelector);
  const namespaceTest = selectsEverything(namespaceSelector) ? undefined : compileSelector(namespaceSelector);
  if (!objectTest && !namespaceTest) return undefined;
  const needsLookup = !readsOnlyName(namespaceSelector);

  return (subject) => {
    if (objectTest && !hasLabels(subject.object, objectTest) && !hasLabels(subject.oldObject, objectTest)) {
      return "the objectSelector does not match";
    }
    if (!namespaceTest) return undefined;
    return after(inNamespace(subject, namespaceTest, needsLookup), (matches) =>
      matches ? undefined : "the namespaceSelector does not match",
    );
  };
}

/** The request's Namespace. A miss is a failure, never "the selector does not match". */
export function namespaceOf({ request, cluster }: Subject): Awaitable<DeepReadonly<ObjectHeader>> {
  return after(cluster.get("v1/Namespace", request.namespace), (namespace) => {
    if (!namespace) throw new PlainFailure(`the namespace "${request.namespace}" was not found`);
    return namespace;
  });
}

/** Every Namespace has its name as a label, so such a selector is decided without looking one up. */
export function readsOnlyName(selector: Selector | undefined): boolean {
  const keys = [
    ...Object.keys(selector?.matchLabels ?? {}),
    ...(selector?.matchExpressions ?? []).map(({ key }) => key),
  ];
  return keys.every((key) => key === NAME_LABEL);
}

export function namespaceLabels(subject: Subject, needsLookup: boolean): Awaitable<Labels | undefined> {
  if (!needsLookup) return { [NAME_LABEL]: subject.request.namespace };
  return after(namespaceOf(subject), ({ metadata }) => metadata.labels);
}

function inNamespace(subject: Subject, test: LabelTest, needsLookup: boolean): Awaitable<boolean> {
  if (isNamespaces(subject.request.resource)) return hasLabels(subject.object ?? subject.oldObject, test);
  return subject.request.namespace === "" || after(namespaceLabels(subject, needsLookup), test);
}

function hasLabels(object: Labelled, test: LabelTest): boolean {
  return object?.metadata !== undefined && test(object.metadata.labels);
}
