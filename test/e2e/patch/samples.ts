import { isObject } from "../../../src/kube/json.ts";
import type { Random } from "../../differential/random.ts";
import {
  ANYTHING,
  definitionOf,
  INTEGER,
  keyedBy,
  listOf,
  mapOf,
  OPEN,
  setOf,
  struct,
  TEXT,
  versionOf,
} from "../../support/definitions.ts";

// Few names and values, so that managers and patches often meet in one field.

const PAIR = { a: TEXT, b: INTEGER };
const KEY = { name: TEXT, zone: { ...TEXT, default: "<z>" } };
const WIDGET = struct({
  spec: struct({
    replicas: INTEGER,
    optional: { ...TEXT, nullable: true },
    filled: { ...TEXT, default: "x" },
    pair: struct(PAIR),
    whole: struct(PAIR, { "x-kubernetes-map-type": "atomic" }),
    pairs: mapOf(struct(PAIR)),
    tags: setOf(TEXT),
    steps: listOf(struct(PAIR)),
    parts: keyedBy(["zone", "name"], struct({ ...KEY, ...PAIR, tags: setOf(TEXT) }, { required: ["name"] })),
    open: OPEN,
    anything: ANYTHING,
  }),
  status: struct({ replicas: INTEGER, pair: struct(PAIR) }),
});
const subresources = {
  status: {},
  scale: { specReplicasPath: ".spec.replicas", statusReplicasPath: ".status.replicas" },
};
export const widgets = definitionOf(WIDGET, { subresources });
widgets.spec.versions.push(versionOf("v2", WIDGET, { subresources }));

export function samples({ chance, pick }: Random) {
  const shuffled = (items) =>
    items.reduce((all, item) => all.toSpliced(pick([...all.keys(), all.length]), 0, item), []);
  const some = (items) => shuffled(items.filter(() => chance(0.5)));
  const orNull = (value) => (chance(0.04) ? null : value);
  const someOf = (fields) =>
    Object.fromEntries(some(Object.entries(fields)).map(([name, value]) => [name, orNull(value)]));
  const text = () => pick(["x", "y"]);
  const count = () => pick([0, 1, 2]);
  const labels = () => someOf({ a: text(), b: text(), c: text() });
  const pair = () => someOf({ a: text(), b: count() });
  const anything = (depth = 2) =>
    depth > 0 && chance(0.6)
      ? someOf({ a: anything(depth - 1), b: anything(depth - 1) })
      : pick([1, "x", [], [pair()]]);
  const sometimes = (...items) => (chance(0.08) ? items : []);

  const metadata = (name: string) => ({
    ...someOf({
      labels: labels(),
      annotations: labels(),
      finalizers: some(["a.io/a", "a.io/b", "a.io/c", "a.io/d"]),
      ownerReferences: some(["1", "2"]).map((uid) => ({ apiVersion: "v1", kind: "Pod", name: text(), uid })),
    }),
    name,
    namespace: "default",
  });

  const container = (name: string) => ({
    name,
    image: chance(0.9) ? "x" : "y",
    ...someOf({
      args: some(["x", "y"]),
      env: some(["A", "B", "C", "D", ...sometimes("A")]).map((name) => ({ name, ...someOf({ value: text() }) })),
      ports: some([
        { containerPort: 53 },
        { containerPort: 80, protocol: "TCP" },
        ...sometimes({ containerPort: 53, protocol: "UDP" }),
      ]),
      resources: someOf({ limits: someOf({ cpu: pick([1, "1", "2"]), memory: "1Gi" }) }),
      securityContext: someOf({ runAsUser: count(), capabilities: someOf({ drop: ["ALL"] }) }),
    }),
  });

  const deployment = (name: string) => ({
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: metadata(name),
    spec: {
      ...someOf({
        replicas: count(),
        minReadySeconds: count(),
        strategy: pick([{}, { type: "Recreate" }, { type: "RollingUpdate" }, { rollingUpdate: { maxSurge: 1 } }]),
      }),
      selector: { matchLabels: { app: "web" } },
      template: {
        metadata: { labels: { ...labels(), app: "web" } },
        spec: {
          containers: shuffled(["one", ...some(["two", "three", "four"])]).map(container),
          ...someOf({
            nodeSelector: labels(),
            tolerations: some([{ key: "a" }, { key: "b" }]),
            volumes: some(["a", "b", "c"]).map((name) => ({
              name,
              ...pick([{}, { emptyDir: {} }, { configMap: { name: text() } }]),
            })),
          }),
        },
      },
    },
    ...(chance(0.3) && {
      status: someOf({
        observedGeneration: count(),
        conditions: some(["A", "B"]).map((type) => ({ type, status: text() })),
      }),
    }),
  });

  const widget = (name: string, apiVersion = pick(["example.com/v1", "example.com/v2"])) => ({
    apiVersion,
    kind: "Widget",
    metadata: metadata(name),
    spec: someOf({
      replicas: count(),
      optional: pick(["x", null]),
      filled: text(),
      pair: pair(),
      whole: pair(),
      pairs: someOf({ a: pair(), b: pair() }),
      tags: some(["a", "b", "c", "d&e"]),
      steps: some([pair(), pair()]),
      parts: some([{ name: "a" }, { name: "a", zone: "b" }, { name: "b" }, { name: "c" }]).map((key) => ({
        ...key,
        ...pair(),
        ...someOf({ tags: some(["a", "b"]) }),
      })),
      open: someOf({ a: anything(), b: anything() }),
      anything: anything(),
    }),
    ...(chance(0.3) && { status: someOf({ replicas: count(), pair: pair() }) }),
  });

  /** Part of an object, which keeps what names it and its items. */
  function partOf(value, keepsAll = false) {
    if (Array.isArray(value)) return value.map((item) => partOf(item));
    if (!isObject(value)) return value;
    const stays = (name) =>
      keepsAll || ["name", "containerPort", "uid", "type", "kind", "apiVersion"].includes(name) || chance(0.75);
    return Object.fromEntries(
      Object.entries(value).flatMap(([name, field]) => (stays(name) ? [[name, partOf(field)]] : [])),
    );
  }

  const MERGE_KEYS = { containers: "name", env: "name", volumes: "name", ports: "containerPort", finalizers: "" };

  function withDirectives(value) {
    if (Array.isArray(value)) return value.map(withDirectives);
    if (!isObject(value)) return value;
    const patch: any = Object.fromEntries(Object.entries(value).map(([name, field]) => [name, withDirectives(field)]));
    if (chance(0.02)) patch.$retainKeys = Object.keys(value).filter(() => chance(0.95));
    if (chance(0.01)) patch.$patch = pick(["replace", "delete", "merge"]);
    for (const [name, key] of Object.entries(MERGE_KEYS)) {
      const items = patch[name];
      if (!Array.isArray(items)) continue;
      const order = items.map((item) => (key ? { [key]: item[key] } : item));
      if (chance(0.4)) patch[`$setElementOrder/${name}`] = chance(0.9) ? order : some(order);
      if (!key && chance(0.5)) {
        patch[`$deleteFromPrimitiveList/${name}`] = some(items);
        delete patch[name];
      } else if (key && chance(0.1)) items.push({ $patch: "replace" });
      else if (key) patch[name] = items.map((item, at) => (chance(0.2) ? { ...order[at], $patch: "delete" } : item));
    }
    return patch;
  }

  function pointer(value) {
    if (typeof value !== "object" || value === null || chance(0.2)) return "";
    const keys = Object.keys(value).filter((key) => key !== "managedFields" && !key.includes("/"));
    const key = chance(0.1) ? pick(["a", "-", "-1", "5"]) : (pick(keys) ?? "a");
    return `/${key}${pointer(value[key])}`;
  }

  function operations({ spec }) {
    const operation = () => ({
      op: pick(["add", "remove", "replace", "move", "copy", "test"]),
      path: `/spec${pointer(spec)}`,
      from: `/spec${pointer(spec)}`,
      ...(chance(0.9) && { value: pick([text(), count(), null, pair()]) }),
    });
    return chance(0.7) ? [operation()] : [operation(), operation()];
  }

  return { deployment, widget, partOf: (object) => partOf(object, true), withDirectives, operations };
}
