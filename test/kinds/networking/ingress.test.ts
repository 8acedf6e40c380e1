import { describe } from "vitest";
import { writesOfKind } from "../support/manifest.ts";

const backend = { service: { name: "web", port: { number: 80 } } };
const rules = [{ host: "example.com", http: { paths: [{ path: "/", pathType: "Prefix", backend }] } }];
const spec = writesOfKind("networking.k8s.io/v1/Ingress", { spec: { rules } }).at("spec");

describe("an Ingress", () => {
  const clash = { ".ingressClassName": "a", "metadata.annotations[kubernetes.io/ingress.class]": "b" };
  spec.admits("the least one", {}, { status: { loadBalancer: {} }, "metadata.generation": 1 });
  spec.refuses("nothing to route", { ".rules": [] }, " Invalid");
  spec.admits("a wildcard host", { ".rules[0].host": "*.example.com" });
  for (const host of ["*", "a.*.example", "192.0.2.1", "example.com:80", "Example.com"]) {
    spec.refuses(`the host ${host}`, { ".rules[0].host": host }, ".rules[0].host Invalid");
  }
  spec.refuses("a malformed Secret name", { ".tls": [{ secretName: "A" }] }, ".tls[0].secretName Invalid");
  spec.refuses("two classes", clash, "annotations.kubernetes.io/ingress.class Invalid");
  spec.updating().admits("two classes on update", clash, { "metadata.generation": 2 });
});

describe("an Ingress's path", () => {
  const path = spec.at(".rules[0].http.paths[0]");
  path.refuses("no type", { ".pathType": undefined }, ".pathType Required");
  for (const text of ["a", "/a//b", "/a/..", "/a%2Fb"]) path.refuses(text, { ".path": text }, ".path Invalid");
  path.admits("anything after the slash if ImplementationSpecific", {
    ".pathType": "ImplementationSpecific",
    ".path": "/a//(.*)",
  });
  path.refuses("no backend", { ".backend": {} }, ".backend Invalid");
  path.refuses("no port", { ".backend.service.port": {} }, ".backend Required");
  path.refuses("a port by both name and number", { ".backend.service.port.name": "http" }, ".backend Invalid");
});

describe("an IngressClass", () => {
  const own = writesOfKind("networking.k8s.io/v1/IngressClass", { spec: { controller: "example.com/edge" } }).at(
    "spec",
  );
  const parameters = own.with({ ".parameters": { kind: "Settings", name: "edge" } }).at(".parameters");
  own.refuses("a controller without a domain", { ".controller": "edge" }, ".controller Invalid");
  own.updating().refuses("another controller", { ".controller": "example.com/other" }, ".controller Invalid");
  parameters.admits("parameters, in the cluster's scope", {}, { ".scope": "Cluster" });
  parameters.refuses("a namespace in that scope", { ".namespace": "edge" }, ".namespace Forbidden");
  parameters.refuses("no namespace in the other", { ".scope": "Namespace" }, ".namespace Required");
});
