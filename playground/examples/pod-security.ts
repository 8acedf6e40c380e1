import type { Example } from "./example.ts";

export const podSecurity: Example = {
  title: "Pod Security",
  lesson:
    "A Namespace's label chooses the standard that its Pods must meet. Set privileged to false, then try the level restricted.",
  case: {
    manifests: `apiVersion: v1
kind: Pod
metadata:
  name: debug
  namespace: shop
spec:
  containers:
    - name: shell
      image: busybox:1.37
      securityContext:
        privileged: true
`,
    policies: `apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels:
    pod-security.kubernetes.io/enforce: baseline
`,
  },
};
