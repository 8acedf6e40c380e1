// Kyverno's Test and the files that it names. An unknown key is an error: it could be an expectation that is not checked.
import * as v from "valibot";
import { isObject } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { list, text } from "../../plugins/policy/parts/spec.ts";

const anything = v.nullish(v.unknown());
const path = v.nullish(text);
const object = v.looseObject({ apiVersion: text, kind: text, metadata: v.looseObject({ name: text }) });

const wholeObject = v.custom<KubeObject>(
  (value) => isObject(value) && typeof value.apiVersion === "string" && typeof value.kind === "string",
  "expected an object with apiVersion and kind",
);

const userInfo = v.strictObject({
  username: v.optional(v.string()),
  uid: v.optional(v.string()),
  groups: v.optional(v.array(v.string())),
  extra: v.optional(v.record(v.string(), v.array(v.string()))),
});

const operation = v.picklist(["CREATE", "UPDATE", "DELETE", "CONNECT"]);

/** Of the keys such as `isValidatingPolicy`, which Kyverno reads in any case, only the phase matters. */
function withPhase(result: unknown): unknown {
  if (!isObject(result)) return result;
  const flags = Object.keys(result).filter((key) => /^is\w+Policy$/i.test(key));
  const phase = /mutat|validat/i.exec(flags.filter((key) => result[key]).join())?.[0].toLowerCase();
  const others = Object.entries(result).filter(([key]) => !flags.includes(key));
  return { ...(phase && { phase: `${phase}e` }), ...Object.fromEntries(others) };
}

const result = v.strictObject({
  policy: text,
  phase: v.optional(v.picklist(["mutate", "validate"])),
  result: v.picklist(["pass", "fail", "skip", "warn", "error"]),
  kind: v.nullish(v.string(), ""),
  resources: list(text),
  resourceSpecs: list(v.object({ kind: v.nullish(v.string(), ""), namespace: v.nullish(v.string(), ""), name: text })),
  operation: v.nullish(operation),
  patchedResources: path,
  rule: anything,
  failOnMissingResources: anything,
  generatedResource: anything,
  generatedResources: anything,
  cloneSourceResource: anything,
  // Postern's own.
  message: v.nullish(text),
  oldResources: path,
  userInfo: v.nullish(userInfo),
  subResource: v.nullish(text),
});

export const VALUES = v.object({
  globalValues: v.nullish(v.object({ "request.operation": v.nullish(operation) }), {}),
  namespaces: list(v.looseObject({ metadata: v.looseObject({ name: text }) })),
  namespaceSelector: list(v.object({ name: text, labels: v.nullish(v.record(v.string(), v.string()), {}) })),
});

export const USER_INFO = v.object({ userInfo: v.nullish(userInfo, {}) });

export const CONTEXT = v.object({
  spec: v.strictObject({ resources: list(object), images: list(v.looseObject({ image: text })) }),
});

export const CLUSTER_RESOURCE = v.object({ spec: v.strictObject({ crds: list(text), resources: list(object) }) });

/** For what Postern does not judge. */
export const UNSUPPORTED_KEYS = ["checks", "jsonPayload", "jsonPayloads", "httpPayloads", "envoyPayloads"] as const;

export const TEST = v.strictObject({
  apiVersion: anything,
  kind: anything,
  metadata: anything,
  name: anything,
  policies: list(text),
  exceptions: list(text),
  resources: list(text),
  paramResources: list(text),
  clusterResources: list(text),
  targetResources: anything,
  variables: path,
  values: v.nullish(VALUES, {}),
  userinfo: path,
  context: path,
  apiCallResponses: list(
    v.strictObject({
      url: v.nullish(v.string(), ""),
      urlPath: v.nullish(v.string(), ""),
      method: v.nullish(v.pipe(v.string(), v.toUpperCase()), ""),
      response: v.strictObject({ statusCode: v.nullish(v.number(), 200), body: v.unknown() }),
    }),
  ),
  globalContextEntries: list(
    v.strictObject({
      name: text,
      data: anything,
      resources: list(v.unknown()),
      resourceFiles: list(text),
      fieldPath: anything,
      projections: anything,
    }),
  ),
  results: list(v.pipe(v.unknown(), v.transform(withPhase), result)),
  // Postern's own.
  files: v.nullish(v.record(v.string(), v.array(wholeObject)), {}),
  ...v.entriesFromList(UNSUPPORTED_KEYS, anything),
});

export type Test = v.InferOutput<typeof TEST>;
export type Expectation = v.InferOutput<typeof result>;
export type Values = v.InferOutput<typeof VALUES>;
