# One pool for each stage. every-pool.yaml has the rest of their pods.
# A CPU limit also sets how many pages and images a worker decodes at once, and so bounds its memory.

# The only pool with the key, and it opens no page or image. The provider's rate is shared: more pods send no faster.
# It asks for all the memory that it may use, because an eviction would leave its searches in doubt.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: refleet-search
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/component: search}
  template:
    metadata:
      labels: {app.kubernetes.io/component: search}
    spec:
      containers:
        - name: worker
          image: refleet
          args: [--queues, search]
          resources:
            requests: {cpu: 100m, memory: 512Mi}
            limits: {cpu: "1", memory: 512Mi}
          env:
            - name: WEB_SEARCH_API_KEY
              valueFrom: {secretKeyRef: {name: refleet-search, key: WEB_SEARCH_API_KEY}}
---
# At worst, 64 bodies of 8.5 MB and the PDF engine.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: refleet-page
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/component: page}
  template:
    metadata:
      labels: {app.kubernetes.io/component: page}
    spec:
      containers:
        - name: worker
          image: refleet
          args: [--queues, page]
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {cpu: "2", memory: 2Gi}
---
# At worst, 32 bodies of 8.5 MB and 1100 MB of conversions.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: refleet-image
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/component: image}
  template:
    metadata:
      labels: {app.kubernetes.io/component: image}
    spec:
      containers:
        - name: worker
          image: refleet
          args: [--queues, image]
          resources:
            requests: {cpu: 500m, memory: 768Mi}
            limits: {cpu: "2", memory: 2Gi}
---
# Assembly is light, so this pool also answers the Service. Its memory is for converting users' photos.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: refleet-assemble
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/component: assemble}
  template:
    metadata:
      labels: {app.kubernetes.io/component: assemble}
    spec:
      containers:
        - name: worker
          image: refleet
          args: [--queues, assemble]
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {cpu: "2", memory: 2Gi}
          lifecycle:
            preStop:
              sleep: {seconds: 5} # For the Service to stop sending requests here.
