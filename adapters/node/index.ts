export type { ServeOptions, Server, Tls } from "../server/server.ts";
export { type ConnectOptions, connect } from "./connect.ts";
export { serve } from "./serve.ts";
export { webhookFetch } from "./webhook-fetch.ts";
