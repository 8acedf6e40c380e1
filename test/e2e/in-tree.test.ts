// Generated requests go to a real API server and to Postern. For a longer search:
//   SEED=7 ROUNDS=10 VERSIONS=1.31,1.34 npm run test:e2e -- in-tree
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createAdmission } from "../../src/index.ts";
import { compare } from "../differential/compare.ts";
import { objectOf } from "../plugins/objects.ts";
import { startApiServer } from "../support/api-server.ts";
import { drawing } from "./in-tree/draw.ts";
import { change, newObject } from "./in-tree/requests.ts";
import { clusterResources, namespacedResources, securityLabels } from "./in-tree/resources.ts";

const { SEED = "1", ROUNDS = "1", VERSIONS = "1.34" } = process.env;
const seeds = Array.from({ length: Number(ROUNDS) }, (_, round) => Number(SEED) + round);
const NAMESPACES = 20;
const CLUSTER_SCOPED = /^(Namespace|Node|PersistentVolume|.*Class)$/;
const userInfo = { username: "admin", groups: ["system:masters", "system:authenticated"] };

const asJson = (value) => JSON.parse(JSON.stringify(value));

function collectionOf({ apiVersion, kind, metadata }) {
  const scope = CLUSTER_SCOPED.test(kind) ? "" : `/namespaces/${metadata.namespace}`;
  return `/${apiVersion === "v1" ? "api" : "apis"}/${apiVersion}${scope}/${kind.toLowerCase().replace(/s$/, "se")}s`;
}
const pathOf = (object) => `${collectionOf(object)}/${object.metadata.name}`;

/** The level, version and checks that a text names, without the prose about each. */
const violationsIn = (text = "") =>
  [...text.replace(/ \([^()]*\)/g, "").matchAll(/violates? PodSecurity \\?"(.*?)\\?": ([^"]*)/g)]
    .map(([, level, checks]) => `${level} ${checks}`)
    .join();

const withOneTokenName = (object) =>
  object && JSON.parse(JSON.stringify(object).replace(/kube-api-access-\w{5}/g, "token"));

describe.each(VERSIONS.split(","))("the in-tree plugins of %s", (version) => {
  let server;
  beforeAll(async () => {
    server = await startApiServer({ version, serviceAccounts: true });
  });
  afterAll(() => server?.stop());

  /** Gives nothing if the server refuses the object. */
  async function store(object) {
    const { status, body } = await server.request("POST", collectionOf(object), object);
    if (status !== 201) return undefined;
    delete body.metadata.managedFields;
    return body;
  }

  async function fillNamespace(draw, name, resources) {
    const placed = (object, own = object.metadata.name) => {
      if (!CLUSTER_SCOPED.test(object.kind)) object.metadata.namespace = name;
      return { ...object, metadata: { ...object.metadata, name: own } };
    };
    const install = async (objects) => {
      for (const object of objects) if (await store(object)) resources.push(object);
    };
    await store(objectOf("v1/Namespace", name));
    const own = namespacedResources(draw, name);
    await install(own.filter(({ kind }) => kind === "ServiceAccount"));
    const older = Array.from({ length: 8 }, (_, index) => placed(newObject(draw), `${name}-${index}`));
    const stored = await Promise.all(older.filter(({ kind }) => kind !== "PriorityClass").map(store));

    await install(own.filter(({ kind }) => kind === "LimitRange"));
    const namespace = objectOf("v1/Namespace", name, { metadata: { labels: securityLabels(draw) } });
    await server.request("PATCH", pathOf(namespace), namespace);
    resources.push(namespace);

    const minor = Number(version.slice(2));
    return [
      ...Array.from({ length: 30 }, () => ({ object: placed(newObject(draw)) })),
      ...[...stored, ...stored].filter(Boolean).map((old) => change(draw, old, minor)),
    ];
  }

  async function ask(admission, request) {
    const { object, oldObject, subResource } = request;
    const [method, path] = oldObject
      ? ["PUT", `${pathOf(object)}/${subResource ?? ""}`]
      : ["POST", collectionOf(object)];
    const { status, body, headers } = await server.request(method, `${path}?dryRun=All`, object);
    const ours = await admission.admit({
      ...request,
      operation: oldObject ? "UPDATE" : "CREATE",
      dryRun: true,
      userInfo,
    });

    const allowed = status < 300;
    const theirs = allowed ? { allowed, object: withOneTokenName(body) } : { allowed, status: body };
    const found = compare(object, theirs, { ...ours, object: withOneTokenName(ours.object) });
    const want = [body.message, headers.warning].map(violationsIn).join(" | ");
    const got = [ours.status?.message, ours.warnings.join('"')].map(violationsIn).join(" | ");
    const problem = found
      ? `${found.signature}\n${found.detail}`
      : want !== got && `Pod Security\nserver: ${want}\nPostern: ${got}`;
    return { status, problem, request };
  }

  test.each(seeds)("agree with the server on seed %i", async (seed) => {
    const draw = drawing(seed);
    const classes = clusterResources(draw);
    for (const object of classes) object.metadata.creationTimestamp = (await store(object)).metadata.creationTimestamp;
    const resources = [...classes];
    const requests = [];
    for (let index = 0; index < NAMESPACES; index++) {
      requests.push(...(await fillNamespace(draw, `n${seed}-${index}`, resources)));
    }
    const admission = await createAdmission({
      kubernetesVersion: version,
      resources: asJson(resources),
      inTree: { enable: ["ServiceAccount"] },
    });

    const answers = [];
    for (const request of asJson(requests)) answers.push(await ask(admission, request));
    let disagreements = answers.filter(({ problem }) => problem);
    if (disagreements.length > 0) {
      // The server's plugins read caches, which may have been behind.
      await sleep(2000);
      disagreements = (await Promise.all(disagreements.map(({ request }) => ask(admission, request)))).filter(
        ({ problem }) => problem,
      );
    }
    for (const object of classes) await server.request("DELETE", pathOf(object));

    expect(disagreements.map(({ problem, request }) => `${problem}\n${JSON.stringify(request)}`).slice(0, 3)).toEqual(
      [],
    );
    // Agreement means little unless every kind of answer is common.
    for (const code of [200, 201, 403, 422]) {
      expect(answers.filter(({ status }) => status === code).length).toBeGreaterThan(10);
    }
  });
});
