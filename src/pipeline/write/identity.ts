import type { ObjectMeta as ClientsView } from "../../../schemas/types/meta-v1.ts";
import type { Server } from "../../kinds/strategy.ts";
import { generateName } from "../../kube/names.ts";
import { timestampOf } from "../../kube/values/timestamp.ts";

// These fields are read-only to clients, but here Postern is the server.
type ObjectMeta = { -readonly [Key in keyof ClientsView]: ClientsView[Key] };

const SERVERS_OWN = [
  "uid",
  "creationTimestamp",
  "deletionTimestamp",
  "deletionGracePeriodSeconds",
  "selfLink",
] as const;

/** A client cannot choose these for a new object. */
export function dropIdentity(metadata: ObjectMeta): void {
  for (const key of SERVERS_OWN) if (metadata[key] !== undefined) delete metadata[key];
}

/** Gives a new object what the API server assigns, and says whether that included its name. */
export function assignIdentity(metadata: ObjectMeta, server: Server): boolean {
  metadata.uid = randomUid(server);
  metadata.creationTimestamp = timestampOf(server.now());
  if (metadata.name || !metadata.generateName) return false;
  metadata.name = generateName(metadata.generateName, server.random);
  return true;
}

/** An old object written out as a manifest lacks what every stored one has. */
export function completeStored(old: ObjectMeta, sent: ObjectMeta | undefined, server: Server): void {
  old.uid ??= sent?.uid ?? randomUid(server);
  old.resourceVersion ??= sent?.resourceVersion ?? "1";
  old.creationTimestamp ??= sent?.creationTimestamp ?? timestampOf(server.now());
}

/** An update cannot change these, and need not repeat them. */
export function keepIdentity(metadata: ObjectMeta, old: Readonly<ObjectMeta>): void {
  metadata.uid ??= old.uid;
  metadata.resourceVersion ??= old.resourceVersion;
  metadata.creationTimestamp = old.creationTimestamp;
  if (old.generation === undefined) delete metadata.generation;
  else metadata.generation = old.generation;
  if (old.deletionTimestamp) metadata.deletionTimestamp = old.deletionTimestamp;
  if (old.deletionGracePeriodSeconds !== undefined) {
    metadata.deletionGracePeriodSeconds ??= old.deletionGracePeriodSeconds;
  }
}

/** A version 4 UUID from the admission's own source, so that a test can make it repeat. */
export function randomUid({ random }: Pick<Server, "random">): string {
  // As a 32-bit integer, a number is written several times as fast.
  const hex = (digits: number): string => (((1 + random()) * (1 << (4 * digits))) | 0).toString(16).slice(1);
  return `${hex(4)}${hex(4)}-${hex(4)}-4${hex(3)}-a${hex(3)}-${hex(6)}${hex(6)}`;
}
