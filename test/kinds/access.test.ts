import { describe } from "vitest";
import { readManifests } from "../differential/seeds.ts";
import { writesOfKind } from "./support/manifest.ts";
import { writesOf } from "./support/writes.ts";

const RBAC = "rbac.authorization.k8s.io";

describe("a role", () => {
  const rules = [{ apiGroups: [""], resources: ["pods"], verbs: ["get"] }];
  const urls = { nonResourceURLs: ["/metrics"], verbs: ["get"] };
  const role = writesOfKind(`${RBAC}/v1/Role`, { rules }).at("rules[0]");
  role.refuses("a dot as the prefix of its name", { "metadata.generateName": "." }, "metadata.generateName Invalid");
  const clusterRole = writesOfKind(`${RBAC}/v1/ClusterRole`, { rules }).at("rules[0]");
  role
    .updating()
    .refuses("a dot as a prefix, in an update", { "metadata.generateName": "." }, "metadata.generateName Invalid");
  role.admits("a name with a colon", { "metadata.name": "Example:reader" });
  role.refuses("an empty rule", { "": {} }, ".verbs Required", ".apiGroups Required", ".resources Required");
  role.refuses("URLs in a namespace", { "": urls }, ".nonResourceURLs Invalid");
  clusterRole.admits("URLs in the cluster", { "": urls });
  clusterRole.refuses("URLs beside resources", { ".nonResourceURLs": ["/metrics"] }, ".nonResourceURLs Invalid");
  clusterRole.refuses(
    "an aggregation of nothing",
    { aggregationRule: {} },
    "aggregationRule.clusterRoleSelectors Required",
  );
});

describe("a binding", () => {
  const fields = { roleRef: { kind: "ClusterRole", name: "view" }, subjects: [{ kind: "User", name: "auditor" }] };
  const binding = writesOfKind(`${RBAC}/v1/RoleBinding`, fields).at("subjects[0]");
  const clusterBinding = writesOfKind(`${RBAC}/v1/ClusterRoleBinding`, fields).at("subjects[0]");
  binding.admits("no groups, and fills them in", {}, { "roleRef.apiGroup": RBAC, ".apiGroup": RBAC });
  binding.admits("an account of its own namespace", { ".kind": "ServiceAccount" }, { ".apiGroup": undefined });
  binding.refuses(
    "an account with a group",
    { ".kind": "ServiceAccount", ".apiGroup": RBAC },
    ".apiGroup NotSupported",
  );
  binding.updating().refuses("another role", { "roleRef.name": "edit" }, "roleRef Invalid");
  clusterBinding.refuses("an account of no namespace", { ".kind": "ServiceAccount" }, ".namespace Required");
  binding.refuses("a dot as the prefix of its name", { "metadata.generateName": "." }, "metadata.generateName Invalid");
  clusterBinding.refuses("a Role for the cluster", { "roleRef.kind": "Role" }, "roleRef.kind NotSupported");
});

describe("a Namespace", () => {
  const namespace = writesOfKind("v1/Namespace", { metadata: { name: "shop" } });
  const label = "metadata.labels[kubernetes.io/metadata.name]";
  namespace.admits(
    "a false name label, and corrects it",
    { [label]: "other" },
    { [label]: "shop", "spec.finalizers": ["kubernetes"], "status.phase": "Active" },
  );
  namespace.refuses("a name with a dot", { "metadata.name": "a.b" }, "metadata.name Invalid");
  namespace.refuses("a finalizer without a domain", { "spec.finalizers": ["keep"] }, "spec.finalizers Invalid");
  namespace
    .with({ "metadata.name": "kept" })
    .updating()
    .admits("no finalizers, and keeps them", { spec: {} }, { "spec.finalizers": ["kubernetes"] });
});

describe("a ServiceAccount", () => {
  writesOfKind("v1/ServiceAccount").admits(
    "a full reference, and keeps its name",
    { secrets: [{ name: "a", namespace: "b" }] },
    { secrets: [{ name: "a" }] },
  );
});

describe("a CertificateSigningRequest", () => {
  const spec = writesOf(readManifests().find(({ kind }) => kind === "CertificateSigningRequest")).at("spec");
  spec.refuses("a request that is not PEM", { ".request": "eA==" }, ".request Invalid");
  spec.refuses("a signer without a domain", { ".signerName": "clients" }, ".signerName Invalid");
  spec.refuses(
    "bad labels too",
    { "metadata.labels.a": "a b", ".usages": [] },
    "metadata.labels Invalid",
    ".usages Required",
  );
  spec.refuses("a short life", { ".expirationSeconds": 599 }, ".expirationSeconds Invalid");
  spec
    .updating()
    .admits(
      "another signer, and ignores it",
      { ".signerName": "example.com/other" },
      { ".signerName": "example.com/clients" },
    );
});
