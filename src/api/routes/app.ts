import { Hono } from "hono/tiny";
import { lazy } from "../../kube/awaitable.ts";
import { authenticate } from "../access/authenticate.ts";
import { authorize } from "../access/authorize.ts";
import {
  AGGREGATED,
  aggregated,
  coreVersions,
  group,
  groupList,
  resourceList,
  rootPaths,
} from "../discovery/groups.ts";
import { versionInfo } from "../discovery/version.ts";
import { noSuchPath, refusal, statusOf } from "../errors.ts";
import { negotiate } from "./accept.ts";
import { type Origin, serveResource } from "./resources.ts";
import { jsonResponse, statusResponse } from "./respond.ts";
import { targetOf } from "./target.ts";

type Routes = Hono<{ Bindings: Origin }>;

const AGGREGATED_TYPE = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList";

const loadOpenApi = lazy(() => import("../discovery/open-api.ts"));

let shared: Routes | undefined;

/** One app serves every cluster, which comes with each request. */
export function routes(): Routes {
  shared ??= createRoutes();
  return shared;
}

function createRoutes(): Routes {
  const app: Routes = new Hono({ strict: false });
  app.onError((error) => statusResponse(statusOf(error)));
  app.notFound(() => statusResponse(noSuchPath().status));

  app.use(async (context, next) => {
    const { cluster, caller } = context.env;
    const { req } = context;
    if (cluster.isClosed) throw refusal(503, "the API server has been closed");
    const url = new URL(req.url);
    const user = await authenticate(cluster, req.raw.headers, caller);
    const attributes = { ...targetOf(req.method, url), user };
    let response: Response;
    try {
      await cluster.catchUp();
      authorize(cluster, attributes);
      cluster.requests.intercept(attributes);
      if (attributes.resource) response = await serveResource(context.env, req.raw, attributes, url.searchParams);
      else response = await next().then(() => context.res);
    } catch (error) {
      response = statusResponse(statusOf(error));
    }
    cluster.requests.record(attributes, response.status);
    return response;
  });

  app.on("GET", ["/healthz/*", "/livez/*", "/readyz/*"], (context) => context.text("ok"));
  app.get("/", ({ env }) => jsonResponse(rootPaths(env.cluster)));
  app.get("/version", ({ env }) => jsonResponse(versionInfo(env.cluster.server.pack.kubernetesVersion)));
  app.on("GET", ["/api", "/apis"], ({ env: { cluster }, req }) => {
    const isCore = req.path === "/api";
    if (negotiate(req.raw.headers.get("accept"), [AGGREGATED]).as)
      return jsonResponse(aggregated(cluster, isCore), AGGREGATED_TYPE);
    return jsonResponse(isCore ? coreVersions(new URL(req.url).host) : groupList(cluster));
  });
  app.get("/api/v1", ({ env }) => found(resourceList(env.cluster, "v1")));
  app.get("/apis/:group", ({ env, req }) => found(group(env.cluster, req.param("group"))));
  app.get("/apis/:group/:version", ({ env, req }) =>
    found(resourceList(env.cluster, `${req.param("group")}/${req.param("version")}`)),
  );
  app.get("/openapi/v3", async ({ env }) => jsonResponse((await loadOpenApi()).openApiIndex(env.cluster)));
  app.on("GET", ["/openapi/v3/api/*", "/openapi/v3/apis/*"], async ({ env, req }) =>
    found((await loadOpenApi()).openApiOf(env.cluster, req.path.split("/").slice(4).join("/"))),
  );
  // kubectl asks for this, as protobuf, before it sends a List. No bytes are a document that describes no kind.
  app.get("/openapi/v2", ({ req }) => {
    if (!req.header("accept")?.includes("protobuf")) throw refusal(404, "Postern serves only /openapi/v3");
    return new Response("", { headers: { "content-type": "application/octet-stream" } });
  });
  return app;
}

function found(document: object | undefined): Response {
  if (document) return jsonResponse(document);
  throw noSuchPath();
}
