apiVersion: v2
name: postern
description: The Kubernetes admission pipeline as a webhook
type: application
version: 0.2.0
appVersion: 0.2.0
# Registrations use matchConditions.
kubeVersion: ">=1.28.0-0"
