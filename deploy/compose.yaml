# A fleet on one host. From the repository's root, with the secrets of .env.example in .env:
#   docker compose -f deploy/compose.yaml --env-file .env up --build --wait --scale worker=4
name: refleet

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  networks: [state]
  logging:
    driver: local

x-worker: &worker
  <<: *service
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  environment: &settings
    REDIS_URL: redis://:${REFLEET_REDIS_PASSWORD:?set it in .env}@redis:6379
    S3_ENDPOINT: http://store:8333
    AWS_ACCESS_KEY_ID: refleet
    AWS_SECRET_ACCESS_KEY: ${REFLEET_S3_SECRET:?set it in .env}
    REFLEET_TOKEN: ${REFLEET_TOKEN:?set it in .env}
    REFLEET_WEBHOOK_URL: ${REFLEET_WEBHOOK_URL:-}
    REFLEET_WEBHOOK_SECRET: ${REFLEET_WEBHOOK_SECRET:-}
    WEB_SEARCH_API_KEY: ${WEB_SEARCH_API_KEY:-}
    WEB_SEARCH_PROVIDER: ${WEB_SEARCH_PROVIDER:-}
    WEB_SEARCH_ENDPOINT: ${WEB_SEARCH_ENDPOINT:-}
    WEB_SEARCH_QPS: ${WEB_SEARCH_QPS:-}
    WEB_SEARCH_DAILY_LIMIT: ${WEB_SEARCH_DAILY_LIMIT:-}
    WEB_SEARCH_SCOPE_DAILY_LIMIT: ${WEB_SEARCH_SCOPE_DAILY_LIMIT:-}
    REFLEET_ALLOW_NETWORKS: ${REFLEET_ALLOW_NETWORKS:-}
    REFLEET_DNS_SERVERS: ${REFLEET_DNS_SERVERS:-}
    REFLEET_PROXY: ${REFLEET_PROXY:-}
    REFLEET_SITE_CONCURRENCY: ${REFLEET_SITE_CONCURRENCY:-}
    REFLEET_ROBOTS: ${REFLEET_ROBOTS:-}
    REFLEET_LOG_LEVEL: ${REFLEET_LOG_LEVEL:-}
    OTEL_EXPORTER_OTLP_ENDPOINT: ${OTEL_EXPORTER_OTLP_ENDPOINT:-}
    OTEL_EXPORTER_OTLP_HEADERS: ${OTEL_EXPORTER_OTLP_HEADERS:-}
    OTEL_SERVICE_NAME: ${OTEL_SERVICE_NAME:-}
    OTEL_TRACES_SAMPLER: ${OTEL_TRACES_SAMPLER:-}
    OTEL_TRACES_SAMPLER_ARG: ${OTEL_TRACES_SAMPLER_ARG:-}
  networks: [state, web]
  depends_on:
    redis: {condition: service_healthy}
    store: {condition: service_healthy}
  healthcheck:
    test: [CMD, wget, -q, -Y, "off", -O, /dev/null, "http://127.0.0.1:8080/readyz"]
    interval: 5s
    start_period: 30s
  # Searches in flight get 45 s. Docker's own 10 s would leave them in doubt.
  stop_grace_period: 60s
  mem_limit: 3g
  read_only: true
  cap_drop: [ALL]

services:
  # A worker like the others, apart because only one container can hold a port.
  front:
    <<: *worker
    ports: ["127.0.0.1:${REFLEET_HTTP_PORT:-8080}:8080"]

  worker: *worker

  # Optional: add --profile browser. It draws the pages that need JavaScript, and does not get the search key.
  render:
    <<: *worker
    profiles: [browser]
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      target: browser
    command: [--queues, render, --slots, render=4]
    environment:
      <<: *settings
      WEB_SEARCH_API_KEY: ""
    # Chromium's sandbox needs user namespaces, which Docker's own seccomp profile refuses.
    security_opt: ["no-new-privileges:true", "seccomp:unconfined"]
    tmpfs: [/tmp]
    mem_limit: 4g

  redis:
    <<: *service
    image: redis:8.8-alpine
    user: redis
    environment:
      REDISCLI_AUTH: ${REFLEET_REDIS_PASSWORD:?set it in .env}
    # The password goes by stdin, where ps does not show it.
    command:
      - sh
      - -c
      - |
        exec redis-server /etc/redis.conf - <<CONFIG
        bind 0.0.0.0
        port 6379
        requirepass $$REDISCLI_AUTH
        CONFIG
    volumes:
      - ./redis.conf:/etc/redis.conf:ro
      - redis:/data
    healthcheck:
      test: [CMD-SHELL, "redis-cli -p 6379 ping | grep -q PONG"]
      interval: 5s
      start_period: 60s
    read_only: true
    cap_drop: [ALL]

  store:
    <<: *service
    image: chrislusf/seaweedfs:4.18
    environment:
      AWS_ACCESS_KEY_ID: refleet
      AWS_SECRET_ACCESS_KEY: ${REFLEET_S3_SECRET:?set it in .env}
    command:
      - server
      - -dir=/data
      # The master, the volumes and the filer ask for no password, so they stay on the container's loopback.
      - -ip=127.0.0.1
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.port=8333
      - -s3.port.iceberg=0
      # Grow with the data, for as long as the disk has room.
      - -volume.max=0
      - -master.volumeSizeLimitMB=128
      - -master.volumePreallocate=false
    volumes:
      - store:/data
    healthcheck:
      # For its first 10 s it answers, but holds back the first write to a new bucket.
      test: [CMD-SHELL, "wget -q -Y off -O /dev/null http://127.0.0.1:8333/healthz && sleep 10"]
      interval: 5s
      start_period: 60s
    stop_grace_period: 30s

networks:
  state:
    internal: true
  web:

volumes:
  redis:
  store:
