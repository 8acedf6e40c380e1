# A partial Deployment, with a template in place of an integer.
apiVersion: policy.open-cluster-management.io/v1
kind: ConfigurationPolicy
metadata:
  name: web-replicas
spec:
  remediationAction: enforce
  object-templates:
    - complianceType: musthave
      objectDefinition:
        apiVersion: apps/v1
        kind: Deployment
        metadata: { name: web, namespace: shop }
        spec:
          replicas: '{{ fromConfigMap "shop" "scale" "web" | toInt }}'
