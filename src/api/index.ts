export type { Fault, RecordedRequest, RequestFilter } from "./controls/requests.ts";
export type { Snapshot } from "./controls/snapshot.ts";
export { type ApiServer, type ApiServerOptions, createApiServer } from "./server.ts";
