import { describe, expect } from "vitest";
import { deployment, pod } from "./support/workloads.ts";
import { writesOf } from "./support/writes.ts";

const metadata = writesOf(pod).at("metadata");
const owner = { apiVersion: "apps/v1", kind: "ReplicaSet", name: "web", uid: "1" };

describe("names", () => {
  metadata.admits("253 characters", { ".name": "a".repeat(253) });
  metadata.refuses("254", { ".name": "a".repeat(254) }, ".name Invalid");
  metadata.refuses("a capital", { ".name": "Web" }, ".name Invalid");
  metadata.refuses("none", { ".name": "" }, ".name Required");
  metadata.admits(
    "a prefix, and completes it",
    { "": { generateName: "web-" } },
    { ".name": expect.stringMatching(/^web-\w{5}$/) },
  );
  metadata.admits(
    "a long prefix, and shortens it",
    { "": { generateName: "a".repeat(100) } },
    { ".name": expect.stringMatching(/^a{58}\w{5}$/) },
  );
  metadata.refuses("a malformed prefix", { "": { generateName: "Web-" } }, ".generateName Invalid", ".name Invalid");
});

describe("labels and annotations", () => {
  metadata.admits("an empty label", { ".labels[example.com/a]": "" });
  metadata.refuses("a label's value of 64 characters", { ".labels.a": "a".repeat(64) }, ".labels Invalid");
  metadata.refuses("a key with two slashes", { ".labels[a/b/c]": "" }, ".labels Invalid");
  metadata.refuses("a capital in a label's prefix", { ".labels[A.com/a]": "" }, ".labels Invalid");
  metadata.admits("a capital in an annotation's prefix", { ".annotations[A.com/a]": "" });
  metadata.admits("256 KiB of annotations", { ".annotations.a": "a".repeat(256 * 1024 - 1) });
  metadata.refuses("more, counted in bytes", { ".annotations.a": "é".repeat(128 * 1024) }, ".annotations TooLong");
});

describe("owners and finalizers", () => {
  const owners = metadata.at(".ownerReferences");
  const finalizers = metadata.at(".finalizers");
  owners.admits("one owner twice, and keeps one", { "": [owner, owner] }, { "": [owner] });
  owners.refuses("an owner without a uid", { "": [{ ...owner, uid: "" }] }, ".uid Invalid");
  owners.refuses("an Event", { "": [{ ...owner, apiVersion: "v1", kind: "Event" }] }, " Invalid");
  owners.refuses(
    "two controllers",
    {
      "": [
        { ...owner, controller: true },
        { ...owner, uid: "2", controller: true },
      ],
    },
    " Invalid",
  );
  finalizers.admits("a finalizer with a domain", { "": ["example.com/a", "orphan"] });
  finalizers.refuses("one without", { "": ["a"] }, "[0] Invalid");
  finalizers.refuses("two ways to delete", { "": ["orphan", "foregroundDeletion"] }, " Invalid");
});

describe("an update of metadata", () => {
  const update = writesOf(deployment).at("metadata").updating();
  update.admits("a generation, and ignores it", { ".generation": 7 }, { ".generation": 1 });
  update.refuses("a deletionTimestamp", { ".deletionTimestamp": "2020-01-02T03:04:05Z" }, ".deletionTimestamp Invalid");
  update.refuses("a malformed label", { ".labels.a": "a b" }, ".labels Invalid");
  update.refuses("a finalizer without a domain", { ".finalizers": ["a"] }, ".finalizers[0] Invalid");
});
