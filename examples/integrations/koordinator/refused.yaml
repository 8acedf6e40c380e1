# An LSR Pod reserves whole CPUs.
apiVersion: v1
kind: Pod
metadata:
  name: ledger
  labels: { koordinator.sh/qosClass: LSR }
spec:
  priorityClassName: koord-prod
  containers:
    - name: ledger
      image: example.com/ledger:1
      resources:
        requests: { cpu: 1500m }
