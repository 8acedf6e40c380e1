import { describe } from "vitest";
import { writesOfKind } from "./support/manifest.ts";
import { pod } from "./support/workloads.ts";
import { writesOf } from "./support/writes.ts";

describe("where the server tells an empty list or map from none", () => {
  const spec = writesOf(pod).at("spec");
  spec.refuses("an overhead", { ".overhead": {} }, "403");
  spec.admits("groups on Linux", { ".securityContext.supplementalGroups": [] });
  spec.refuses(
    "groups on Windows",
    { ".os.name": "windows", ".securityContext.supplementalGroups": [] },
    ".securityContext.supplementalGroups Forbidden",
  );
  spec.on("PodLevelResources").refuses("claims of the Pod", { ".resources.claims": [] }, ".resources.claims Forbidden");
  spec
    .at(".volumes[0]")
    .with({ ".name": "a" })
    .at(".ephemeral.volumeClaimTemplate")
    .with({ ".spec": { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } } })
    .refuses("finalizers in a claim's template", { ".metadata.finalizers": [] }, ".metadata.finalizers Forbidden");
  spec
    .updating()
    .through("ephemeralcontainers")
    .at(".ephemeralContainers[0]")
    .refuses("ports of an ephemeral container", { "": { name: "a", image: "a", ports: [] } }, ".ports Forbidden");

  const schema = { openAPIV3Schema: { type: "object", dependencies: {} } };
  writesOfKind("apiextensions.k8s.io/v1/CustomResourceDefinition", { metadata: { name: "carts.example.com" } }).refuses(
    "dependencies in a CRD",
    {
      spec: {
        group: "example.com",
        scope: "Cluster",
        names: { kind: "Cart", plural: "carts" },
        versions: [{ name: "v1", storage: true, schema }],
      },
    },
    "spec.validation.openAPIV3Schema.dependencies Forbidden",
  );
  writesOfKind("v1/Secret", { immutable: true })
    .updating()
    .refuses("data for a frozen Secret", { data: {} }, "data Forbidden");
  writesOfKind("v1/ConfigMap", { immutable: true }).updating().admits("data for a frozen ConfigMap", { data: {} });
  writesOfKind("storage.k8s.io/v1/StorageClass", { provisioner: "example.com/a" })
    .until(35)
    .updating()
    .refuses("parameters for a class", { parameters: {} }, "parameters Forbidden");
  writesOfKind("networking.k8s.io/v1/NetworkPolicy")
    .updating()
    .admits("no rules, as a change", { "spec.ingress": [] }, { "metadata.generation": 2 });
});
