import { describe } from "vitest";
import { writesOfKind } from "../support/manifest.ts";

const AUTHORITY = `-----BEGIN CERTIFICATE-----
MIIBDTCBwKADAgECAhR7e9Qtb1tcuwWyWvgtbJOY2M3t5zAFBgMrZXAwDTELMAkG
A1UEAwwCY2EwHhcNMjYxMjMwMDIyMDIzWhcNMjYxMjMxMDIyMDIzWjANMQswCQYD
VQQDDAJjYTAqMAUGAytlcAMhAHweXLCrJn+KmntHHqU96yXJOs3TTtQT7vHNJU2Z
lWGLozIwMDAPBgNVHRMBAf8EBTADAQH/MB0GA1UdDgQWBBRFPhtDdE+SGuasQ9MQ
M2iqDN/9zjAFBgMrZXADQQCw2OknLKipPGtAZ0D/jCYPAjxW+3Vx5FPQwX8FDuYr
yFPL3rlt7vUrD07lgqb3CYz0pVJYmahQctZj8G2NNe0C
-----END CERTIFICATE-----
`;
const LEAF = `-----BEGIN CERTIFICATE-----
MIIBCzCBvqADAgECAhRBX30UusKGdcOtFaK7Wqeci+gn7DAFBgMrZXAwDzENMAsG
A1UEAwwEbGVhZjAeFw0yNjEyMzAwMjIwMjNaFw0yNjEyMzEwMjIwMjNaMA8xDTAL
BgNVBAMMBGxlYWYwKjAFBgMrZXADIQC70osV3fpLtyZSt3aIyBxcwgPm7DAB0jBY
lhWBv2TMhqMsMCowCQYDVR0TBAIwADAdBgNVHQ4EFgQU9Dz/S0xf0nXatKj/qIvN
oi8KHLEwBQYDK2VwA0EAPZBU0jLyvRqIsaetVZ24mt8gpTYctBdgWI0EqerNzato
ENHDoP1iLJsowHfkTgFvQgM5k5Y+fmlxterYoE4vAA==
-----END CERTIFICATE-----
`;

describe("a ClusterTrustBundle", () => {
  const bundle = writesOfKind("certificates.k8s.io/v1/ClusterTrustBundle", { spec: { trustBundle: AUTHORITY } }).since(
    37,
  );
  const signed = bundle.with({ "spec.signerName": "example.com/signer" });
  bundle.admits("an authority, with a comment", { "spec.trustBundle": `Our own\n${AUTHORITY}` });
  for (const [name, pem] of Object.entries({
    "no certificate": "a",
    "a leaf": LEAF,
    "a repeat": AUTHORITY + AUTHORITY,
  })) {
    bundle.refuses(name, { "spec.trustBundle": pem }, "spec.trustBundle Invalid");
  }
  signed.admits("a name that starts with its signer's", { "metadata.name": "example.com:signer:web" });
  signed.refuses("a name that does not", {}, "metadata.name Invalid");
});

describe("a PodCertificateRequest", () => {
  const names = { podName: "web", serviceAccountName: "web", nodeName: "node-1" };
  const uids = { podUID: "1", serviceAccountUID: "2", nodeUID: "3" };
  const spec = { signerName: "example.com/signer", stubPKCS10Request: "YQ==", ...names, ...uids };
  const request = writesOfKind("certificates.k8s.io/v1/PodCertificateRequest", { spec }).since(37).at("spec");
  request.admits("one, for a day", {}, { ".maxExpirationSeconds": 86400 });
  request.refuses("a minute", { ".maxExpirationSeconds": 60 }, ".maxExpirationSeconds Invalid");
  request.refuses("no uid", { ".podUID": "" }, ".podUID Invalid");
  request.refuses("no key", { ".stubPKCS10Request": undefined }, " Invalid");
  request.updating().refuses("a change", { ".podName": "other" }, " Invalid");
});

describe("a StorageVersionMigration", () => {
  const spec = { resource: { group: "apps", resource: "deployments" } };
  const migration = writesOfKind("storagemigration.k8s.io/v1/StorageVersionMigration", { spec }).since(37).at("spec");
  migration.admits("one", {});
  migration.refuses("a kind for a resource", { ".resource.resource": "Deployment" }, ".resource.resource Invalid");
  migration.updating().refuses("a change", { ".resource.group": "batch" }, " Invalid");
});

describe("a CSIDriver", () => {
  const driver = writesOfKind("storage.k8s.io/v1/CSIDriver", { spec: {} }).at("spec");
  const inSecrets = { ".serviceAccountTokenInSecrets": true };
  driver.since(35).admits("tokens in secrets", { ...inSecrets, ".tokenRequests": [{ audience: "a" }] }, inSecrets);
  driver.since(35).refuses("tokens in secrets, but no tokens", inSecrets, ".serviceAccountTokenInSecrets Invalid");
  driver.since(37).admits("one, with defaults", {}, { ".preventPodSchedulingIfMissing": false });
});

describe("a name that ends in .static.k8s.io", () => {
  const configuration = writesOfKind("admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration");
  configuration.until(36).admits("it", { "metadata.name": "a.static.k8s.io" });
  configuration.since(37).refuses("it", { "metadata.name": "a.static.k8s.io" }, "metadata.name Invalid");
});

describe("a Node's declared features", () => {
  const features = writesOfKind("v1/Node").since(36).at("status.declaredFeatures");
  features.admits("a sorted list", { "": ["A", "B/part"] });
  features.refuses("a list out of order", { "": ["B", "A"] }, "[1] Invalid");
});

describe("a Lease", () => {
  const lease = writesOfKind("coordination.k8s.io/v1/Lease").on("CoordinatedLeaderElection").at("spec");
  lease.admits("a strategy of one's own", { ".strategy": "example.com/a", ".preferredHolder": "a" });
  lease.refuses("an unknown strategy", { ".strategy": "a" }, ".strategy.strategy NotSupported");
  lease.refuses("a holder without a strategy", { ".preferredHolder": "a" }, ".preferredHolder Forbidden");
});
