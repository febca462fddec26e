# The HTTP routes, inside the cluster only.
apiVersion: v1
kind: Service
metadata:
  name: refleet
spec:
  selector: {app.kubernetes.io/component: assemble}
  ports:
    - {name: http, port: 8080, targetPort: http}
---
# Nodes are drained one worker at a time, so no queue is left without one.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: refleet
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: refleet}
