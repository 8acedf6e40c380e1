apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: koord-prod
value: 9000
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: koord-batch
value: 5000
---
apiVersion: config.koordinator.sh/v1alpha1
kind: ClusterColocationProfile
metadata:
  name: spare-capacity
spec:
  selector:
    matchLabels: { capacity: spare }
  qosClass: BE
  priorityClassName: koord-batch
  schedulerName: koord-scheduler
