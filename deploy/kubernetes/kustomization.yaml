# kubectl apply -k deploy/kubernetes, once the two Secrets of docs/deployment.md exist.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: refleet

images:
  - name: refleet
    newName: registry.example.com/refleet # Yours, built from deploy/Dockerfile.
    newTag: "1"
  - name: refleet-browser
    newName: registry.example.com/refleet-browser # Only for render.yaml: the same file's target "browser".
    newTag: "1"

configMapGenerator:
  - name: refleet
    literals:
      - S3_ENDPOINT=https://s3.example.com # Yours.
      - S3_BUCKET=refleet
      - WEB_SEARCH_PROVIDER=volc
      - WEB_SEARCH_QPS=5

resources:
  - pools.yaml
  - service.yaml
  # - render.yaml

patches:
  - path: every-pool.yaml
    target:
      kind: Deployment

labels:
  - pairs:
      app.kubernetes.io/name: refleet
    includeSelectors: true
