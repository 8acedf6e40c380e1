# Its spec may not.
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: DevMachineTemplate
metadata:
  name: workers
spec:
  template:
    metadata:
      labels: { team: search }
    spec:
      backend:
        docker: { customImage: "example.com/node:2" }
