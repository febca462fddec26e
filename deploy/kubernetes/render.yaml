# The optional pool that draws pages in a browser. To add it, uncomment its line in kustomization.yaml.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: refleet-render
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/component: render}
  template:
    metadata:
      labels: {app.kubernetes.io/component: render}
    spec:
      containers:
        - name: worker
          image: refleet-browser
          args: [--queues, render]
          resources:
            requests: {cpu: "1", memory: 1Gi}
            limits: {cpu: "2", memory: 4Gi}
          # Chromium's sandbox needs user namespaces, which the runtime's own profile refuses.
          securityContext:
            seccompProfile: {type: Unconfined}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 1Gi}
