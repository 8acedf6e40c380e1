apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: data }
spec:
  accessModes: [ReadWriteOnce]
  resources: { requests: { storage: 1Gi } }
  selector: { matchLabels: { tier: fast } }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: restored }
spec:
  accessModes: [ReadWriteOncePod]
  resources: { requests: { storage: 1Gi } }
  storageClassName: fast
  volumeAttributesClassName: gold
  dataSource: { apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly }
---
apiVersion: v1
kind: PersistentVolume
metadata: { name: disk }
spec:
  accessModes: [ReadWriteOnce]
  capacity: { storage: 1Gi }
  storageClassName: fast
  csi: { driver: disk.example.com, volumeHandle: v1, nodePublishSecretRef: { name: key, namespace: storage } }
---
apiVersion: v1
kind: PersistentVolume
metadata: { name: local }
spec:
  accessModes: [ReadWriteOnce]
  capacity: { storage: 1Gi }
  local: { path: /mnt/disk }
  nodeAffinity:
    required: { nodeSelectorTerms: [{ matchExpressions: [{ key: example.com/rack, operator: In, values: [a] }] }] }
---
apiVersion: v1
kind: PersistentVolume
metadata: { name: directory }
spec:
  accessModes: [ReadWriteMany]
  capacity: { storage: 1Gi }
  persistentVolumeReclaimPolicy: Recycle
  hostPath: { path: /srv }
---
apiVersion: v1
kind: PersistentVolume
metadata: { name: block }
spec:
  accessModes: [ReadWriteOnce]
  capacity: { storage: 1Gi }
  iscsi: { targetPortal: san.example.com, iqn: "iqn.2020-01.com.example:disk", lun: 0 }
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: { name: fast }
provisioner: disk.example.com
parameters: { type: ssd }
allowedTopologies: [{ matchLabelExpressions: [{ key: topology.kubernetes.io/zone, values: [west] }] }]
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttributesClass
metadata: { name: gold }
driverName: disk.example.com
parameters: { iops: "5000" }
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: { name: disk.example.com }
spec: { tokenRequests: [{ audience: disk, expirationSeconds: 3600 }] }
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: { name: node-1 }
spec: { drivers: [{ name: disk.example.com, nodeID: n1, topologyKeys: [example.com/rack], allocatable: { count: 8 } }] }
---
apiVersion: storage.k8s.io/v1
kind: CSIStorageCapacity
metadata: { name: fast-west }
storageClassName: fast
capacity: 1Ti
nodeTopology: { matchLabels: { topology.kubernetes.io/zone: west } }
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: { name: disk-node-1 }
spec: { attacher: disk.example.com, nodeName: node-1, source: { persistentVolumeName: disk } }
