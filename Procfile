# A fleet on this machine's loopback: `deploy/local up`. See docs/deployment.md.
# goreman stops these from the top down, so the workers drain while Redis and the store still answer.
worker1: exec deploy/local worker 1
worker2: exec deploy/local worker 2
redis: exec deploy/local redis
minio: exec deploy/local minio
