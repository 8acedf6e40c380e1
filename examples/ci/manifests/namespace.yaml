apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels:
    pod-security.kubernetes.io/enforce: baseline
    # A cluster enforces the level on Pods alone. This makes it speak up about their Deployment too.
    pod-security.kubernetes.io/warn: baseline
