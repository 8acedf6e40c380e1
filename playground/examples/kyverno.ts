import type { Example } from "./example.ts";

export const kyverno: Example = {
  title: "A Kyverno policy",
  lesson:
    "Kyverno's CEL policies run unchanged. This one is written for Pods, and covers the Job too. Change latest to 1.37.",
  case: {
    manifests: `apiVersion: batch/v1
kind: Job
metadata:
  name: report
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: report
          image: busybox:latest
`,
    policies: `apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata:
  name: no-latest-tag
spec:
  validationActions: [Deny]
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
        resources: [pods]
  validations:
    - expression: >
        object.spec.containers.all(c,
          !c.image.endsWith(":latest"))
      message: name a version, not latest
`,
  },
};
