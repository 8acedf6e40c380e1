import type { Example } from "./example.ts";

const configMap = (owner: string): string => `apiVersion: v1
kind: ConfigMap
metadata:
  name: billing
data:
  owner: ${owner}
`;

export const update: Example = {
  title: "Who may change it",
  lesson: "On an update, a policy sees the old object and the user too. Put the user in the group admins.",
  case: {
    operation: "UPDATE",
    user: "developer",
    manifests: configMap("growth"),
    old: configMap("payments"),
    policies: `apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fixed-owner
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [UPDATE]
        resources: [configmaps]
  validations:
    - expression: >
        object.data.owner == oldObject.data.owner
        || "admins" in request.userInfo.groups
      message: only admins may change the owner
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: fixed-owner
spec:
  policyName: fixed-owner
  validationActions: [Deny]
`,
  },
};
