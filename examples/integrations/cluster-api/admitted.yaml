# Its labels may change.
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: DevMachineTemplate
metadata:
  name: workers
spec:
  template:
    metadata:
      labels: { team: payments }
    spec:
      backend:
        docker: { customImage: "example.com/node:1" }
