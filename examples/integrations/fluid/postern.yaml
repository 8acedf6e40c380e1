version: 1
plugins: [fluid]
# On a cluster, take out `resources` and let a reader follow the real objects.
resources: [crds.yaml, cluster.yaml]
