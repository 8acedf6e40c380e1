# helm install postern deploy/chart --namespace postern --create-namespace \
#   --values examples/webhook/values.yaml --set image.repository=YOUR_IMAGE \
#   --set-file 'policies.images\.yaml=examples/webhook/policies/images.yaml' \
#   --set-file 'policies.probe\.yaml=examples/webhook/policies/probe.yaml' \
#   --set-file 'pluginFiles.team-label\.ts=examples/webhook/team-label.ts'
config:
  plugins: [./team-label.ts]
  exemptions:
    - reason: The sandbox may run any image
      plugins: [pinned-images]
      namespaces: [sandbox]
