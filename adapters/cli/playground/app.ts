import { Hono } from "hono";
import { getMimeType } from "hono/utils/mime";
import type { ServedProject } from "../../../playground/case.ts";
import { SECURITY_POLICY } from "./security-policy.ts";
import type { Site } from "./site.ts";

const LOOPBACK = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$/i;

const HEADERS = {
  "content-security-policy": `${SECURITY_POLICY}; frame-ancestors 'none'`,
  "cross-origin-resource-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
};

/** Serves the site, and the project as it is at each request. */
export function playgroundApp(site: Site, project: () => Promise<ServedProject>): Hono {
  return new Hono()
    .use(async (c, next) => {
      for (const [name, value] of Object.entries(HEADERS)) c.header(name, value);
      // Any site could point its own name at 127.0.0.1, and would then be allowed to read the project.
      if (!LOOPBACK.test(c.req.header("host") ?? "")) return c.text("Open this at 127.0.0.1 or localhost.\n", 403);
      return next();
    })
    .get("/project.json", async (c) => c.json(await project()))
    .get("*", (c) => {
      const name = c.req.path.slice(1) || "index.html";
      const text = site.get(name);
      return text === undefined
        ? c.notFound()
        : c.body(text, 200, { "content-type": getMimeType(name) ?? "text/plain" });
    });
}
