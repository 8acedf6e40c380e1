import type { Example } from "./example.ts";

export const upgrade: Example = {
  title: "An upgrade that breaks",
  lesson:
    "Kubernetes 1.31 takes this manifest, and no later release does. Choose 1.32 to see why, then change v1beta3 to v1.",
  case: {
    release: "1.31",
    manifests: `apiVersion: flowcontrol.apiserver.k8s.io/v1beta3
kind: PriorityLevelConfiguration
metadata:
  name: batch-jobs
spec:
  type: Limited
  limited:
    nominalConcurrencyShares: 10
    limitResponse:
      type: Reject
`,
  },
};
