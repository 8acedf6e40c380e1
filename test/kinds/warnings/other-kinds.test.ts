import { describe } from "vitest";
import { writesOfKind } from "../support/manifest.ts";

const annotation = (key: string) => `metadata.annotations[${key}]`;
const OLD_ZONE = "failure-domain.beta.kubernetes.io/zone";

describe("networking", () => {
  const service = writesOfKind("v1/Service", { spec: { ports: [{ port: 80 }] } }).at("spec");
  service.warns("a name that has no effect", { ".externalName": "example.com" }, ".externalName");
  service
    .since(34)
    .warns("affinity without an address", { ".clusterIP": "None", ".sessionAffinity": "ClientIP" }, ".SessionAffinity");
  service.since(35).warns("PreferClose", { ".trafficDistribution": "PreferClose" }, ".trafficDistribution");
  service.since(36).warns("external addresses", { ".externalIPs": ["192.0.2.1"] }, ".externalIPs");
  service
    .off("StrictIPCIDRValidation")
    .until(35)
    .warns("leading zeros", { ".externalIPs": ["192.000.2.1"] }, ".externalIPs[0]");

  const block = writesOfKind("networking.k8s.io/v1/NetworkPolicy").since(33).at("spec.egress[0].to[0].ipBlock");
  block.off("StrictIPCIDRValidation").warns("a range with host bits", { ".cidr": "192.0.2.1/24" }, ".cidr");
  block.warns("a canonical range", { ".cidr": "2001:db8::/64" });

  const ingressClass = annotation("kubernetes.io/ingress.class");
  writesOfKind("networking.k8s.io/v1/Ingress", {
    spec: { defaultBackend: { resource: { kind: "A", name: "a" } } },
  }).warns("the class annotation", { [ingressClass]: "edge" }, ingressClass);
  writesOfKind("discovery.k8s.io/v1/EndpointSlice").warns("FQDN", { addressType: "FQDN" }, "spec.addressType");
  writesOfKind("v1/Endpoints").since(33).warns("a deprecated kind", {}, "apiVersion");
  writesOfKind("v1/Endpoints").until(32).warns("a kind that is not yet deprecated", {});
});

describe("storage", () => {
  const spec = { accessModes: ["ReadWriteOnce"], capacity: { storage: "1Gi" }, hostPath: { path: "/a" } };
  writesOfKind("v1/PersistentVolume", { spec })
    .at("spec.persistentVolumeReclaimPolicy")
    .warns("Recycle", { "": "Recycle" }, "");
  writesOfKind("v1/PersistentVolumeClaim", { spec: { accessModes: ["ReadWriteOnce"] } })
    .at("spec.resources.requests[storage]")
    .warns("a part of a byte", { "": "0.1Gi" }, "");
  writesOfKind("storage.k8s.io/v1/StorageClass", { provisioner: "example.com/a" })
    .at("allowedTopologies[0].matchLabelExpressions[0]")
    .warns("an old node label", { "": { key: OLD_ZONE, values: ["a"] } }, ".key");
  writesOfKind("storage.k8s.io/v1/CSIDriver")
    .on("CSIServiceAccountTokenSecrets")
    .warns(
      "tokens that may be logged",
      { "spec.tokenRequests": [{ audience: "a" }] },
      "spec.serviceAccountTokenInSecrets",
    );
});

describe("other kinds", () => {
  const mountable = annotation("kubernetes.io/enforce-mountable-secrets");
  const accounts = writesOfKind("v1/ServiceAccount")
    .since(32)
    .with({ [mountable]: "true" });
  accounts.warns("an old annotation", {}, mountable);
  accounts.updating().warns("one that was there before", { "metadata.labels.a": "b" });

  writesOfKind("v1/Node").warns("an external id", { "spec.externalID": "a" }, "spec.externalID");
  writesOfKind("node.k8s.io/v1/RuntimeClass", { handler: "a" })
    .at("scheduling.nodeSelector")
    .warns("an old node label", { [`[${OLD_ZONE}]`]: "a" }, "");
  writesOfKind("v1/ResourceQuota")
    .since(35)
    .at("spec.hard")
    .warns("requests above limits", { "": { cpu: "2", "limits.cpu": "1" } }, "[cpu]");

  const version = { name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object" } } };
  const field = writesOfKind("apiextensions.k8s.io/v1/CustomResourceDefinition", {
    metadata: { name: "carts.example.com" },
    spec: { group: "example.com", scope: "Cluster", names: { kind: "Cart", plural: "carts" }, versions: [version] },
  })
    .since(34)
    .at("spec.versions[0].schema.openAPIV3Schema.properties.a");
  field.warns("a format that checks nothing", { "": { type: "string", format: "url" } }, "a format");
  field.warns("a known format", { "": { type: "integer", format: "int64" } });
});
