# A latency-sensitive Pod may request less memory than its limit.
apiVersion: v1
kind: Pod
metadata:
  name: storefront
  labels: { koordinator.sh/qosClass: LS }
spec:
  priorityClassName: koord-prod
  containers:
    - name: web
      image: example.com/storefront:1
      resources:
        requests: { memory: 128Mi }
        limits: { memory: 512Mi }
---
# Requests alone become batch requests, and gain no limit.
apiVersion: v1
kind: Pod
metadata:
  name: indexer
  labels: { capacity: spare }
spec:
  containers:
    - name: index
      image: example.com/indexer:1
      resources:
        requests: { cpu: 1500m, memory: 2Gi }
---
# A limit alone becomes a batch limit with an equal request.
apiVersion: v1
kind: Pod
metadata:
  name: report
  labels: { capacity: spare }
spec:
  containers:
    - name: render
      image: example.com/report:1
      resources:
        limits: { memory: 1Gi }
