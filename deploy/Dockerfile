# Build from the repository's root: docker build -f deploy/Dockerfile -t refleet .
FROM golang:1.26.8-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
COPY internal/read/picture/heif/nodlopen internal/read/picture/heif/nodlopen
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go install -ldflags='-s -w' ./cmd/...

# Optional, for the render pool: docker build -f deploy/Dockerfile --target browser -t refleet-browser .
FROM debian:trixie-slim AS browser
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates chromium-headless-shell tini wget \
    && rm -rf /var/lib/apt/lists/* && install -d -o 65532 -g 65532 /data
COPY --from=build /go/bin/worker /go/bin/enqueue /usr/local/bin/
COPY THIRD-PARTY-NOTICES.txt /usr/share/doc/refleet/
# Chromium's sandbox does not run as root.
USER 65532:65532
ENV REFLEET_DATA_DIR=/data REFLEET_BROWSER=/usr/bin/chromium-headless-shell
EXPOSE 8080
# The init process reaps what a crashed Chromium leaves behind.
ENTRYPOINT ["tini", "--", "worker", "--listen", ":8080"]

# The binaries need only CA roots. Alpine adds wget, for health checks.
FROM alpine:3.23
RUN apk add --no-cache ca-certificates && mkdir /data && chown 65532:65532 /data
COPY --from=build /go/bin/worker /go/bin/enqueue /usr/local/bin/
COPY THIRD-PARTY-NOTICES.txt /usr/share/doc/refleet/
# A number, so that Kubernetes can see that it is not root.
USER 65532:65532
# Written to only in the embedded mode, which has no REDIS_URL. Mount a volume there.
ENV REFLEET_DATA_DIR=/data
EXPOSE 8080
ENTRYPOINT ["worker", "--listen", ":8080"]
