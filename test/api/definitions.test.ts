import { describe, expect, test } from "vitest";
import { CORE, DEFINITIONS, startCluster, TABLE } from "../support/cluster.ts";
import { definitionOf, INTEGER, OPEN, struct, TEXT, versionOf, widget } from "../support/definitions.ts";
import { configMap, pod, validatingPolicy } from "../support/objects.ts";

const WIDGETS = "/apis/example.com/v1/namespaces/default/widgets";
const OWN = `${DEFINITIONS}/widgets.example.com`;
const withSpec = (properties, version = {}) => definitionOf(struct({ spec: struct(properties) }), version);
const conditionsOf = ({ status }) => Object.fromEntries(status.conditions.map((each) => [each.type, each.status]));

describe("a CRD", () => {
  test("is served, discovered and published as soon as it is created", async () => {
    const { must } = await startCluster();
    await must("POST", DEFINITIONS, withSpec({ size: INTEGER }));

    expect(await must("POST", WIDGETS, widget({ spec: { size: 1, unknown: 2 } }))).toHaveProperty("spec", { size: 1 });
    expect(conditionsOf(await must("GET", OWN))).toEqual({ NamesAccepted: "True", Established: "True" });
    expect((await must("GET", "/apis/example.com/v1")).resources).toMatchObject([{ name: "widgets", kind: "Widget" }]);
    expect(JSON.stringify(await must("GET", "/openapi/v3/apis/example.com/v1"))).toContain('"size"');
  });

  test("waits for a name that another has", async () => {
    const rival = withSpec({});
    rival.metadata.name = "gadgets.example.com";
    rival.spec.names.plural = "gadgets";
    const { call, must } = await startCluster({ resources: [withSpec({})] });
    await must("POST", DEFINITIONS, rival);

    expect((await call("GET", "/apis/example.com/v1/gadgets")).code).toBe(404);
    await must("DELETE", OWN);
    expect((await call("GET", "/apis/example.com/v1/gadgets")).code).toBe(200);
  });

  test("gives a new default to what is stored already, and ends its watches", async () => {
    const { must, watch } = await startCluster({ resources: [withSpec({}), widget({ spec: {} })] });
    const events = await watch(WIDGETS);

    await must("PATCH", OWN, { spec: withSpec({ colour: { ...TEXT, default: "red" } }).spec });

    expect((await must("GET", `${WIDGETS}/one`)).spec).toEqual({ colour: "red" });
    expect(await events.take()).toMatchObject([{ type: "ADDED" }]);
  });

  test("serves one object in each version, less the fields that the version lacks", async () => {
    const crd = withSpec({ size: INTEGER, colour: TEXT });
    crd.spec.versions.push(versionOf("v2", struct({ spec: struct({ size: INTEGER }) }), { deprecated: true }));
    const { call } = await startCluster({ resources: [crd, widget({ spec: { size: 1, colour: "red" } })] });

    const { body, headers } = await call("GET", `${WIDGETS.replace("v1", "v2")}/one`);

    expect([body.apiVersion, body.spec]).toEqual(["example.com/v2", { size: 1 }]);
    expect(headers.get("warning")).toContain("deprecated");
  });

  test("takes its objects with it, once their finalizers have run", async () => {
    const held = widget({ metadata: { name: "held", finalizers: ["example.com/keep"] } });
    const { call, must } = await startCluster({ resources: [withSpec({}), widget(), held] });

    await must("DELETE", OWN);
    expect((await must("GET", WIDGETS)).items).toMatchObject([{ metadata: { name: "held" } }]);
    expect((await call("POST", WIDGETS, widget())).code).toBe(403);
    expect((await must("GET", "/apis/example.com/v1")).resources[0].verbs).not.toContain("create");
    await must("PATCH", `${WIDGETS}/held`, { metadata: { finalizers: null } });

    expect([(await call("GET", OWN)).code, (await call("GET", WIDGETS)).code]).toEqual([404, 404]);
  });

  test("names the fields that select its objects", async () => {
    const crd = withSpec({ size: INTEGER }, { selectableFields: [{ jsonPath: ".spec.size" }] });
    const { must } = await startCluster({ resources: [crd, widget({ spec: { size: 2 } })] });
    const count = async (size) => (await must("GET", `${WIDGETS}?fieldSelector=spec.size=${size}`)).items.length;

    expect([await count(2), await count(3)]).toEqual([1, 0]);
  });

  test.each([
    [".spec.size", "integer", 2],
    [".spec.size", "boolean", null],
    [".spec.none", "string", null],
    [".spec.ports[-1].name", "string", "dns"],
    [".spec.ports[*].name", "string", "web"],
    ['.spec.ports[?(@.name=="dns")].port', "string", "53"],
    [".spec.ports[?(@.port < 60)].name", "string", "dns"],
    [".spec.ports[1]", "string", '{"name":"dns","port":53}'],
    [".spec..port", "number", 80],
    [".spec.a\\.b", "string", "dotted"],
    [".spec.since", "date", "3h5m"],
  ])("prints %s as a %s", async (jsonPath, type, want) => {
    const ports = [
      { name: "web", port: 80 },
      { name: "dns", port: 53 },
    ];
    const crd = definitionOf(OPEN, { additionalPrinterColumns: [{ name: "It", type, jsonPath }] });
    const resources = [crd, widget({ spec: { size: 2, ports, "a.b": "dotted", since: "2025-01-01T00:00:00Z" } })];
    const { must } = await startCluster({ resources, now: () => new Date("2025-01-01T03:05:59Z") });

    expect((await must("GET", WIDGETS, undefined, TABLE)).rows[0].cells).toEqual(["one", want]);
  });
});

describe("what is stored takes effect at once", () => {
  test("a policy, its param and the end of its binding", async () => {
    const spec = {
      paramKind: { apiVersion: "v1", kind: "Secret" },
      validations: [{ expression: "object.data.k == params.type" }],
    };
    const [policy, binding] = validatingPolicy("same", spec, {
      paramRef: { name: "wanted", parameterNotFoundAction: "Deny" },
    });
    const bindings = "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings";
    const { call, must } = await startCluster();
    const codeFor = async (k) => (await call("POST", `${CORE}/configmaps?dryRun=All`, configMap({ k }))).code;

    await must("POST", "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies", policy);
    await must("POST", bindings, binding);
    expect(await codeFor("a")).toBe(422);
    await must("POST", `${CORE}/secrets`, { metadata: { name: "wanted" }, type: "a" });
    expect([await codeFor("a"), await codeFor("b")]).toEqual([201, 422]);
    await must("DELETE", `${bindings}/same`);
    expect(await codeFor("b")).toBe(201);
  });

  test.each([
    [
      "a Namespace's label",
      "PATCH",
      CORE,
      { metadata: { labels: { "pod-security.kubernetes.io/enforce": "restricted" } } },
      { code: 403 },
    ],
    [
      "a LimitRange",
      "POST",
      `${CORE}/limitranges`,
      { metadata: { name: "l" }, spec: { limits: [{ type: "Container", default: { cpu: "1" } }] } },
      { spec: { containers: [{ resources: { limits: { cpu: "1" } } }] } },
    ],
    [
      "a PriorityClass",
      "POST",
      "/apis/scheduling.k8s.io/v1/priorityclasses",
      { metadata: { name: "p" }, value: 7, globalDefault: true },
      { spec: { priority: 7 } },
    ],
  ])("%s", async (_, method, path, body, want) => {
    const { call, must } = await startCluster();
    await must(method, path, body);

    expect((await call("POST", `${CORE}/pods`, pod())).body).toMatchObject(want);
  });

  test("or its writer is told that it cannot", async () => {
    const { call } = await startCluster({ resources: [definitionOf(OPEN, {}, "mutations.gatekeeper.sh")] });
    const path = "/apis/mutations.gatekeeper.sh/v1/namespaces/default/widgets";

    const { code, headers } = await call("POST", path, widget({}, "mutations.gatekeeper.sh/v1"));

    expect([code, headers.get("warning")]).toEqual([201, expect.stringContaining("has no effect")]);
  });
});
