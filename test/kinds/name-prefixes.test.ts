// Which kinds hold an update's generateName to the rule for their names.
import { describe } from "vitest";
import { readManifests } from "../differential/seeds.ts";
import { writesOf } from "./support/writes.ts";

const manifests = readManifests();
const updating = (kind: string) => writesOf(manifests.find((each) => each.kind === kind)).updating();
const prefix = { "metadata.generateName": "A_" };
const FAULT = "metadata.generateName Invalid";

describe.each([
  { kind: "DaemonSet", last: 33 },
  { kind: "ReplicaSet", last: 33 },
  { kind: "Service", last: 33 },
  { kind: "ReplicationController", last: 34 },
  { kind: "NetworkPolicy", last: 35 },
])("a $kind", ({ kind, last }) => {
  updating(kind).until(last).refuses("a bad prefix", prefix, FAULT);
  updating(kind)
    .since(last + 1)
    .admits("a bad prefix on a later server", prefix);
});

describe("a status", () => {
  updating("VolumeAttachment").through("status").refuses("a bad prefix in a VolumeAttachment's", prefix, FAULT);
  updating("Deployment").through("status").admits("a bad prefix in a Deployment's", prefix);
});
