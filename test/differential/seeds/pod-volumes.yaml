apiVersion: v1
kind: Pod
metadata: { name: files }
spec:
  serviceAccountName: web
  containers:
    - name: web
      image: "web:1"
      securityContext: { privileged: true }
      volumeMounts:
        - { name: login, mountPath: /login, readOnly: true, recursiveReadOnly: Enabled }
        - { name: about, mountPath: /about, subPathExpr: $(POD), mountPropagation: Bidirectional }
        - { name: model, mountPath: /model }
  volumes:
    - { name: login, secret: { secretName: login, defaultMode: 256, items: [{ key: a, path: a }] } }
    - name: about
      downwardAPI:
        items:
          - { path: app, fieldRef: { fieldPath: "metadata.labels['app']" } }
          - { path: memory, resourceFieldRef: { containerName: web, resource: limits.memory, divisor: 1Mi } }
    - name: all
      projected:
        sources:
          - secret: { name: login, items: [{ key: a, path: a }] }
          - configMap: { name: settings, items: [{ key: b, path: b }] }
          - serviceAccountToken: { path: token, expirationSeconds: 600 }
          - clusterTrustBundle: { name: roots, path: roots.pem }
    - { name: model, image: { reference: "model:1" } }
---
apiVersion: v1
kind: Pod
metadata: { name: network-storage }
spec:
  containers: [{ name: web, image: "web:1", volumeMounts: [{ name: nfs, mountPath: /nfs }] }]
  volumes:
    - { name: nfs, nfs: { server: files.example, path: /web } }
    - name: iscsi
      iscsi: { targetPortal: "192.0.2.1:3260", iqn: "iqn.2001-04.com.example:disk", lun: 0, initiatorName: eui.0123456789abcdef }
    - { name: fc, fc: { targetWWNs: ["500a0982991b8dc5"], lun: 2 } }
    - { name: rbd, rbd: { monitors: ["192.0.2.1:6789"], image: web } }
    - { name: cephfs, cephfs: { monitors: ["192.0.2.1:6789"] } }
    - { name: gluster, glusterfs: { endpoints: gluster, path: web } }
    - { name: quobyte, quobyte: { registry: "registry.example:7861", volume: web } }
    - { name: csi, csi: { driver: disk.example.com, nodePublishSecretRef: { name: login } } }
    - { name: flex, flexVolume: { driver: example/disk, options: { size: "1" } } }
    - { name: git, gitRepo: { repository: "https://git.example/web", directory: web } }
---
apiVersion: v1
kind: Pod
metadata: { name: vendor-storage }
spec:
  containers: [{ name: web, image: "web:1" }]
  volumes:
    - { name: gce, gcePersistentDisk: { pdName: web, partition: 1 } }
    - { name: aws, awsElasticBlockStore: { volumeID: vol-1 } }
    - { name: azure-disk, azureDisk: { diskName: web, diskURI: "https://disks.example/web.vhd" } }
    - { name: azure-file, azureFile: { secretName: login, shareName: web } }
    - { name: cinder, cinder: { volumeID: web, secretRef: { name: login } } }
    - { name: flocker, flocker: { datasetName: web } }
    - { name: vsphere, vsphereVolume: { volumePath: web } }
    - { name: photon, photonPersistentDisk: { pdID: web } }
    - { name: portworx, portworxVolume: { volumeID: web } }
    - { name: scale-io, scaleIO: { gateway: a, system: b, volumeName: c, secretRef: { name: login } } }
    - { name: storage-os, storageos: { volumeName: web, volumeNamespace: web } }
---
apiVersion: v1
kind: Pod
metadata: { name: storage-options }
spec:
  containers: [{ name: web, image: "web:1" }]
  volumes:
    - { name: memory, emptyDir: { medium: Memory } }
    - { name: fc, fc: { wwids: [a], fsType: xfs, readOnly: true } }
    - { name: flocker, flocker: { datasetUUID: a } }
    - { name: azure, azureDisk: { diskName: web, diskURI: /subscriptions/a, kind: Managed, cachingMode: None } }
    - { name: iscsi, iscsi: { targetPortal: a, iqn: eui.0123456789abcdef, lun: 1, chapAuthSession: true, secretRef: { name: login } } }
    - name: restored
      ephemeral:
        volumeClaimTemplate:
          metadata: { labels: { app: web } }
          spec:
            accessModes: [ReadWriteOncePod]
            resources: { requests: { storage: 1Gi }, limits: { storage: 2Gi } }
            dataSource: { kind: PersistentVolumeClaim, name: data }
            dataSourceRef: { kind: PersistentVolumeClaim, name: data }
            selector: { matchLabels: { disk: ssd } }
            storageClassName: fast
            volumeAttributesClassName: gold
            volumeMode: Block
            volumeName: disk
