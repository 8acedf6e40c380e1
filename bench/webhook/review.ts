import { createApiServer } from "postern/api";
import { pod, reviewOf } from "../workload.ts";

/** A review of a Pod with all that an API server adds before it calls a webhook: defaults and managed fields. */
export async function fullReview(): Promise<string> {
  const api = await createApiServer({ kubernetesVersion: "1.34" });
  const response = await api.fetch("https://cluster.example/api/v1/namespaces/default/pods?fieldManager=bench", {
    method: "POST",
    body: JSON.stringify(pod()),
    headers: { "content-type": "application/json" },
  });
  const object = await response.json();
  await api.close();
  if (!response.ok) throw new Error(object.message);
  return JSON.stringify(reviewOf(object));
}
