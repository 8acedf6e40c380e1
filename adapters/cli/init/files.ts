const CONFIG = `# yaml-language-server: $schema=node_modules/postern/postern.schema.json
version: 1
# Your cluster's release. Without it, Postern takes the newest that it knows.
# kubernetesVersion: "1.34"
resources:
  - policies/
`;

const POLICY = `apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: replica-limit
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [apps]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
        resources: [deployments]
  validations:
    - expression: object.spec.replicas <= 10
      message: run at most 10 replicas
---
# A policy does nothing until it is bound. Warn and Audit are the gentler actions.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: replica-limit
spec:
  policyName: replica-limit
  validationActions: [Deny]
`;

// Its objects are inside it, where `postern check .` does not take them for manifests.
const TEST = `apiVersion: cli.kyverno.io/v1alpha1
kind: Test
policies: [../policies/replica-limit.yaml]
resources: [deployments]
results:
  - { policy: replica-limit, resources: [small], result: pass }
  - { policy: replica-limit, resources: [large], result: fail, message: at most 10 replicas }
# An object needs only the fields that the policy reads. "resources" also takes paths of files.
files:
  deployments:
    - { apiVersion: apps/v1, kind: Deployment, metadata: { name: small }, spec: { replicas: 10 } }
    - { apiVersion: apps/v1, kind: Deployment, metadata: { name: large }, spec: { replicas: 11 } }
`;

/** A project's first files, by path. */
export const STARTER_FILES: Readonly<Record<string, string>> = {
  "postern.yaml": CONFIG,
  "policies/replica-limit.yaml": POLICY,
  "tests/replica-limit.test.yaml": TEST,
};
