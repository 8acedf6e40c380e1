export type { Connection } from "./connection.ts";
export { type RestReaderOptions, restReader } from "./rest-reader.ts";
export { type WatchReaderOptions, watchReader } from "./watch-reader.ts";
