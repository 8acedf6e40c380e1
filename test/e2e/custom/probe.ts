import { createAdmission } from "../../../src/admission.ts";
import { parseJson, stringifyJson } from "../../../src/kube/json-text.ts";
import { compare } from "../../differential/compare.ts";
import type { ApiServer } from "../../support/api-server.ts";
import { definitionOf, OPEN, struct, widget } from "../../support/definitions.ts";
import { until } from "../../support/processes.ts";

export const CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

/** Sends writes to a server and to Postern, and notes where the answers differ. */
export async function createProbe({ request: call, version }: Pick<ApiServer, "request" | "version">) {
  const admission = await createAdmission({ kubernetesVersion: version });
  const differences: string[] = [];
  const counts = { admitted: 0, refused: 0 };

  /** Whether the server admits it. `about` is what a difference shows of the case. */
  async function ask(about, path: string, input): Promise<boolean> {
    const request = asSent({ fieldValidation: "Strict", dryRun: true, ...input });
    const { object, oldObject, subResource, fieldValidation } = request;
    const url = [path, oldObject?.metadata.name, subResource].filter(Boolean).join("/");
    const query = `?dryRun=All&fieldValidation=${fieldValidation}`;
    const { status, body, headers } = await call(oldObject ? "PUT" : "POST", url + query, object);
    const allowed = status < 300;
    const result = await admission.admit({ ...request, operation: oldObject ? "UPDATE" : "CREATE" });

    const want = unknownFieldsIn(allowed ? (headers.warning ?? "").replace(/\\(.)/g, "$1") : body.message);
    const got = unknownFieldsIn(result.allowed ? result.warnings.join() : result.status.message);
    const difference = compare(object, allowed ? { allowed, object: body } : { allowed, status: body }, result);
    if (difference) differences.push(`${difference.signature}\n${stringifyJson(about)}\n${difference.detail}`);
    else if (want !== got) differences.push(`unknown fields\n${stringifyJson(about)}\nserver ${want}, Postern ${got}`);
    counts[allowed ? "admitted" : "refused"]++;
    return allowed;
  }

  /** Installs a CRD with `fields` under spec and status. `earlier` objects are stored first, while anything goes. */
  async function install(group: string, fields: object, earlier: Record<string, object>) {
    const path = `/apis/${group}/v1/namespaces/default/widgets`;
    const named = (name: string, content) => widget({ metadata: { name }, ...content }, `${group}/v1`);
    await call("POST", CRDS, definitionOf(OPEN, {}, group));
    await until("the CRD", async () => (await call("GET", path)).status === 200);
    // The server holds each create for two seconds while the CRD is new.
    await Promise.all(Object.entries(earlier).map(([name, content]) => call("POST", path, named(name, content))));

    const schema = struct({ spec: struct(fields), status: struct(fields) });
    const { spec, ...crd } = definitionOf(schema, { subresources: { status: {} } }, group);
    const { status, body } = await call(
      "PATCH",
      `${CRDS}/widgets.${group}`,
      [{ op: "replace", path: "/spec", value: spec }],
      {
        "content-type": "application/json-patch+json",
      },
    );
    if (status !== 200) throw new Error(body.message);
    const prunes = async () => !(await call("POST", `${path}?dryRun=All`, named("new", { stray: 1 }))).body.stray;
    await until("the new schema", prunes);
    await admission.update([asSent({ ...crd, spec })]);

    return {
      create: (about, content, more?) => ask(about, path, { object: named("new", content), ...more }),
      stored: async (name: string) => (await call("GET", `${path}/${name}`)).body,
      update: (about, oldObject, content, more?) =>
        ask(about, path, { object: { ...oldObject, ...content }, oldObject, ...more }),
    };
  }

  return { ask, install, differences, counts };
}

const asSent = (value): any => parseJson(stringifyJson(value));
const unknownFieldsIn = (text: string) => [...new Set(text.match(/unknown field "[^"]*"/g))].sort().join();
