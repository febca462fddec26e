# What the pools have in common. kustomization.yaml lays it over each of them.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: every-pool
spec:
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  template:
    spec:
      # Searches in flight get 45 s. The usual 30 s would leave them in doubt.
      terminationGracePeriodSeconds: 60
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: refleet}
          matchLabelKeys: [app.kubernetes.io/component]
      containers:
        - name: worker
          ports:
            - {name: http, containerPort: 8080}
          envFrom:
            - configMapRef: {name: refleet}
          # Named one by one: a pod without REDIS_URL would start as an embedded fleet of its own.
          env:
            - name: REDIS_URL
              valueFrom: {secretKeyRef: {name: refleet, key: REDIS_URL}}
            - name: AWS_ACCESS_KEY_ID
              valueFrom: {secretKeyRef: {name: refleet, key: AWS_ACCESS_KEY_ID}}
            - name: AWS_SECRET_ACCESS_KEY
              valueFrom: {secretKeyRef: {name: refleet, key: AWS_SECRET_ACCESS_KEY}}
            - name: REFLEET_TOKEN
              valueFrom: {secretKeyRef: {name: refleet, key: REFLEET_TOKEN}}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 30
          # Never /readyz: a restart during an outage of Redis or the store would lose the replies that a worker holds.
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
