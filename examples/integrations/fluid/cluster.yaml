# What Fluid keeps for a bound dataset, photos, and for one that is not bound yet, videos.
apiVersion: data.fluid.io/v1alpha1
kind: Dataset
metadata:
  name: photos
status:
  phase: Bound
  runtimes: [{ type: alluxio }]
---
apiVersion: data.fluid.io/v1alpha1
kind: AlluxioRuntime
metadata:
  name: photos
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: photos
  labels: { fluid.io/s-default-photos: "true" }
spec:
  accessModes: [ReadOnlyMany]
  resources:
    requests: { storage: 10Gi }
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: default-photos
spec:
  accessModes: [ReadOnlyMany]
  capacity: { storage: 10Gi }
  csi:
    driver: fuse.csi.fluid.io
    volumeHandle: default-photos
    volumeAttributes: { fluid_path: /runtime-mnt/photos/alluxio-fuse, mount_type: fuse.alluxio-fuse }
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: photos-fuse
spec:
  selector:
    matchLabels: { app: photos-fuse }
  template:
    metadata:
      labels: { app: photos-fuse }
    spec:
      containers:
        - name: fuse
          image: example.com/fuse-client:1
          securityContext: { privileged: true }
          volumeMounts:
            - { name: alluxio-fuse-mount, mountPath: /runtime-mnt/photos, mountPropagation: Bidirectional }
      volumes:
        - name: alluxio-fuse-mount
          hostPath: { path: /runtime-mnt/photos, type: DirectoryOrCreate }
---
apiVersion: data.fluid.io/v1alpha1
kind: Dataset
metadata:
  name: videos
status:
  phase: NotBound
  runtimes: [{ type: alluxio }]
---
apiVersion: data.fluid.io/v1alpha1
kind: AlluxioRuntime
metadata:
  name: videos
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: videos
  labels: { fluid.io/s-default-videos: "true" }
spec:
  accessModes: [ReadOnlyMany]
  resources:
    requests: { storage: 10Gi }
