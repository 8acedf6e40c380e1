// What answers the rows: Postern for each version or, under `replay.ts`, one real API server.

import { randomUUID } from "node:crypto";
import { connect } from "../../../adapters/node/connect.ts";
import { createAdmission } from "../../../src/admission.ts";
import { ApiError } from "../../../src/cluster/api-error.ts";
import { send, sendJson } from "../../../src/cluster/connection.ts";
import { type FeatureGates, type Gates, gatesOf } from "../../../src/release/gates.ts";
import { warningsIn } from "../../differential/server.ts";
import { allGatesOn } from "./gates.ts";

export interface Answer {
  /** Absent if the write was refused. */
  object?: any;
  /** Sorted. A refusal that names no field has its status code here. */
  faults: string[];
  message: string;
  warnings?: string[];
}

type Change = (stored) => object;

interface Server {
  name: string;
  minor: number;
  gates: Gates;
  create(object): Promise<Answer>;
  update(manifest, setStatus: Change | undefined, change: Change, subResource?: string): Promise<Answer>;
}

const MINORS = [31, 32, 33, 34, 35, 36, 37];

export function serversUnderTest(): Promise<Server[]> {
  const kubeconfig = process.env.REPLAY_KUBECONFIG;
  if (kubeconfig) return Promise.all([realServer(kubeconfig)]);
  return Promise.all([
    ...MINORS.map((minor) => postern(minor, {})),
    ...[34, 37].map((minor) => postern(minor, allGatesOn(minor))),
  ]);
}

function identityOf(minor: number, featureGates: FeatureGates): Pick<Server, "name" | "minor" | "gates"> {
  const name = `1.${minor}${Object.keys(featureGates).length > 0 ? " with all gates on" : ""}`;
  return { name, minor, gates: gatesOf(minor, featureGates) };
}

async function postern(minor: number, featureGates: FeatureGates): Promise<Server> {
  const admission = await createAdmission({ kubernetesVersion: `1.${minor}`, featureGates });
  async function admit(request): Promise<Answer> {
    const result = await admission.admit({ ...request, fieldValidation: "Strict" });
    return result.allowed ? admitted(result.object, result.warnings) : refused(result.status);
  }
  return {
    ...identityOf(minor, featureGates),
    create: (object) => admit({ object }),
    async update(manifest, setStatus, change, subResource) {
      const created = storedBy(await admit({ object: manifest }));
      const oldObject = setStatus?.(created) ?? created;
      return admit({ operation: "UPDATE", object: change(oldObject), oldObject, subResource });
    },
  };
}

async function realServer(kubeconfig: string): Promise<Server> {
  const connection = await connect({ kubeconfig });
  const get = (path: string) => sendJson<any>(connection, { path });
  const read = async (response: Response) =>
    admitted(await response.json(), warningsIn(response.headers.get("warning") ?? ""));
  const write = (method, path: string, body, dryRun?: "All") =>
    send(connection, { method, path, body, query: { dryRun, fieldValidation: "Strict" } }, read).catch((error) =>
      error instanceof ApiError ? refused(error.status) : Promise.reject(error),
    );

  async function collectionOf({ apiVersion, kind }, namespace: string): Promise<string> {
    const root = apiVersion === "v1" ? "/api/v1" : `/apis/${apiVersion}`;
    const { name, namespaced } = (await get(root)).resources.find((each) => each.kind === kind);
    return `${root}${namespaced ? `/namespaces/${namespace}` : ""}/${name}`;
  }

  /** No controller runs, so a deleted Namespace would stay for ever. */
  async function finalize(path: string): Promise<void> {
    await write("PUT", `${path}/finalize`, { ...(await get(path)), spec: {} });
  }

  const minor = Number((await get("/version")).gitVersion.split(".")[1]);
  return {
    ...identityOf(minor, process.env.REPLAY_ALL_GATES ? allGatesOn(minor) : {}),
    create: async (object) => write("POST", await collectionOf(object, "default"), object, "All"),
    async update(manifest, setStatus, change, subResource) {
      const namespace = randomUUID();
      await write("POST", "/api/v1/namespaces", { metadata: { name: namespace } });
      const collection = await collectionOf(manifest, namespace);
      let old = storedBy(await write("POST", collection, manifest));
      const path = `${collection}/${encodeURIComponent(old.metadata.name)}`;
      if (setStatus) old = storedBy(await write("PUT", `${path}/status`, setStatus(old)));
      const update = () => write("PUT", subResource ? `${path}/${subResource}` : path, change(old), "All");
      let answer = await update();
      // The server's own controllers write a new CRD a few times.
      for (let tries = 0; tries < 5 && answer.message.includes("the object has been modified"); tries++) {
        old = await get(path);
        answer = await update();
      }
      // The next row may store an object of the same name, or claim the same address.
      await write("PUT", path, { ...old, metadata: { ...old.metadata, finalizers: [] } });
      await write("DELETE", path, undefined);
      if (manifest.kind === "Namespace") await finalize(path);
      return answer;
    },
  };
}

function admitted(object, warnings: string[]): Answer {
  return { object, warnings, faults: [], message: "admitted" };
}

function refused({ code, message, details }): Answer {
  const causes = code === 422 ? (details?.causes ?? []) : [];
  const faults = causes.map(({ field, reason }) => `${field} ${reason.replace("FieldValue", "")}`);
  return { faults: faults.length > 0 ? [...new Set<string>(faults)].sort() : [String(code)], message };
}

function storedBy({ object, message }: Answer) {
  if (!object) throw new Error(`the old object was refused: ${message}`);
  return object;
}
