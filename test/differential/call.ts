import { connect } from "../../adapters/node/connect.ts";
import { ApiError } from "../../src/cluster/api-error.ts";
import { send } from "../../src/cluster/connection.ts";
import { parseJson } from "../../src/kube/json-text.ts";

/** One request to an API server. A refusal is an answer like any other. */
export type Call = (method: string, path: string, body?: unknown) => Promise<{ status: number; body: any }>;

export async function callsTo(kubeconfig: string): Promise<Call> {
  const connection = await connect({ kubeconfig });
  const read = async (response) => ({ status: response.status, body: parseJson(await response.text()) });
  return (method, path, body) =>
    send(connection, { method, path, body }, read).catch((error) => {
      if (error instanceof ApiError) return { status: error.status.code, body: error.status };
      throw error;
    });
}

export async function versionOf(call: Call): Promise<string> {
  return (await call("GET", "/version")).body.gitVersion.match(/\d+\.\d+/)[0];
}

export const rootOf = (apiVersion: string) => (apiVersion === "v1" ? "/api/v1" : `/apis/${apiVersion}`);

/** Where a kind's objects are kept, or nothing if the server does not serve it. */
export async function collectionOf(call: Call, { apiVersion, kind }) {
  const { resources } = (await call("GET", rootOf(apiVersion))).body;
  const resource = resources?.find((each) => each.kind === kind && !each.name.includes("/"));
  if (!resource) return undefined;
  const { name, namespaced } = resource;
  const collection = (namespace: string) =>
    `${rootOf(apiVersion)}${namespaced ? `/namespaces/${namespace}` : ""}/${name}`;
  return { namespaced: namespaced as boolean, collection };
}
