export type { ServeOptions, Server, Tls } from "../server/server.ts";
export { serve } from "./serve.ts";
