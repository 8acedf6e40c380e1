// In autoscaling/v1, annotations hold what only v2 has fields for.
import { describe } from "vitest";
import { writesOfKind } from "./support/manifest.ts";

const autoscaler = writesOfKind("autoscaling/v1/HorizontalPodAutoscaler", {
  spec: { scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "web" }, maxReplicas: 3 },
});
const annotated = (name: string) => (value) => ({
  [`metadata.annotations[autoscaling.alpha.kubernetes.io/${name}]`]: JSON.stringify(value),
});

describe("metrics", () => {
  const metrics = annotated("metrics");
  const target = { apiVersion: "v1", kind: "Service", name: "web" };
  const pods = (targetAverageValue) => ({ type: "Pods", pods: { metricName: "load", targetAverageValue } });

  autoscaler.admits(
    "each type",
    metrics([
      pods("1k"),
      { type: "Object", object: { target, metricName: "load", targetValue: "5" } },
      { type: "External", external: { metricName: "queue", targetAverageValue: 30 } },
      { type: "Resource", resource: { name: "memory", targetAverageUtilization: 60 } },
      { type: "ContainerResource", containerResource: { name: "cpu", container: "web", targetAverageValue: "1" } },
    ]),
  );
  autoscaler.refuses(
    "an object's average without a value",
    metrics([{ type: "Object", object: { target, metricName: "load", targetValue: "0", averageValue: "5" } }]),
    "spec.metrics[0].object.target.value Invalid",
  );
  autoscaler.admits(
    "names in any case",
    metrics([{ Type: "Pods", Pods: { metricname: "load", TargetAverageValue: "1" } }]),
  );
  autoscaler.admits("what cannot be read", metrics([pods("much")]));
  autoscaler.refuses("a negative target", metrics([pods("-1")]), "spec.metrics[0].pods.target.averageValue Invalid");
  autoscaler.refuses("a type without its source", metrics([{ type: "Pods" }]), "spec.metrics[0].pods Required");
});

describe("behavior", () => {
  const behavior = annotated("behavior");
  const policies = [{ type: "Pods", value: 1, periodSeconds: 15 }];

  autoscaler.admits(
    "a policy",
    behavior({ ScaleUp: { Policies: [{ Type: "Pods", Value: 1, PeriodSeconds: 15 }] }, ScaleDown: null }),
  );
  autoscaler.refuses(
    "a window of a day",
    behavior({ scaleUp: { policies, stabilizationWindowSeconds: 86_400 } }),
    "spec.behavior.scaleUp.stabilizationWindowSeconds Invalid",
  );
  autoscaler.refuses(
    "no policy",
    behavior({ scaleDown: { stabilizationWindowSeconds: 60 } }),
    "spec.behavior.scaleDown.policies Required",
  );
});
