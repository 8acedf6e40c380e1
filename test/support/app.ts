import { createAdmission, createApp } from "../../src/index.ts";
import { stringifyJson } from "../../src/kube/json-text.ts";

export async function appWith(options = {}, appOptions = {}) {
  return createApp(await createAdmission(options), appOptions);
}

/** Posts JSON, or text as it is, with its length as a real server would give it. */
export async function post(app, path, body, headers = {}, env = undefined) {
  const text = typeof body === "string" ? body : stringifyJson(body);
  const length = String(Buffer.byteLength(text));
  const init = { method: "POST", headers: { "content-length": length, ...headers }, body: text };
  const answer = await app.request(path, init, env);
  const raw = await answer.text();
  const json = JSON.parse(raw);
  const patch = json.response?.patch && Buffer.from(json.response.patch, "base64").toString();
  return { code: answer.status, headers: answer.headers, raw, json, response: json.response, patch };
}
