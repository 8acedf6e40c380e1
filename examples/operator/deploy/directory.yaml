# The host of every Site. Nothing owns a part of an object, so each Site's finalizer takes its entry out.
apiVersion: v1
kind: ConfigMap
metadata: { name: directory, namespace: sites }
