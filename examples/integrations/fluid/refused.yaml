# Its Dataset is not bound.
apiVersion: v1
kind: Pod
metadata:
  name: transcoder
  labels: { fuse.serverful.fluid.io/inject: "true" }
spec:
  containers:
    - name: app
      image: example.com/transcoder:1
      volumeMounts: [{ name: data, mountPath: /data }]
  volumes:
    - name: data
      persistentVolumeClaim: { claimName: videos }
