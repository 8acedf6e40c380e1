// floor.js PORT CERT KEY. The least that a webhook on Hono can do: it parses the review, and allows it.
import { readFileSync } from "node:fs";
import { argv } from "node:process";
import { Hono } from "hono";

const app = new Hono();
for (const route of ["/mutate", "/validate"]) {
  app.post(route, async (c) => {
    const review = await c.req.json();
    const response = { uid: review.request.uid, allowed: true };
    return c.json({ apiVersion: review.apiVersion, kind: review.kind, response });
  });
}

const options = { hostname: "127.0.0.1", port: Number(argv[2]), fetch: app.fetch };
const tls = { cert: readFileSync(argv[3], "utf8"), key: readFileSync(argv[4], "utf8") };
if (globalThis.Bun) Bun.serve({ ...options, tls });
else if (globalThis.Deno) Deno.serve({ ...options, ...tls }, app.fetch);
else {
  const [{ serve }, { createServer }] = await Promise.all([import("@hono/node-server"), import("node:https")]);
  serve({ ...options, createServer, serverOptions: tls });
}
