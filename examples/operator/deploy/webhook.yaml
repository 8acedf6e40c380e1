apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: { name: site-operator }
webhooks:
  - name: default.sites.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig:
      service: { namespace: sites, name: operator, path: /mutate }
    rules:
      - { apiGroups: [example.com], apiVersions: [v1], resources: [sites], operations: [CREATE, UPDATE] }
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: { name: site-operator }
webhooks:
  - name: check.sites.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig:
      service: { namespace: sites, name: operator, path: /validate }
    rules:
      - { apiGroups: [example.com], apiVersions: [v1], resources: [sites], operations: [CREATE, UPDATE] }
