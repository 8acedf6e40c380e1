# Prefers the nodes that cache the dataset.
apiVersion: v1
kind: Pod
metadata:
  name: trainer
  labels: { fuse.serverful.fluid.io/inject: "true" }
spec:
  containers:
    - name: app
      image: example.com/trainer:1
      volumeMounts: [{ name: data, mountPath: /data }]
  volumes:
    - name: data
      persistentVolumeClaim: { claimName: photos }
---
# Gets a FUSE sidecar.
apiVersion: v1
kind: Pod
metadata:
  name: thumbnailer
  labels: { serverless.fluid.io/inject: "true" }
spec:
  containers:
    - name: app
      image: example.com/thumbnailer:1
      volumeMounts: [{ name: data, mountPath: /data }]
  volumes:
    - name: data
      persistentVolumeClaim: { claimName: photos }
---
# Does not wait for its Dataset to be bound.
apiVersion: v1
kind: Pod
metadata:
  name: early-bird
  labels: { fuse.serverful.fluid.io/inject: "true" }
  annotations: { sidecar.fluid.io/skip-precheck: "true" }
spec:
  containers:
    - name: app
      image: example.com/early-bird:1
      volumeMounts: [{ name: data, mountPath: /data }]
  volumes:
    - name: data
      persistentVolumeClaim: { claimName: videos }
