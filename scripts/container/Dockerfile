# Build from the top of the repository:
#   docker build -f scripts/container/Dockerfile --build-arg GCC_VERSION=$(scripts/version) -t gcc-toolkit .

FROM --platform=$BUILDPLATFORM golang:1.26-trixie AS source
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .

FROM source AS test
RUN useradd --uid 10001 --user-group --create-home gcc
USER 10001:10001
CMD ["go", "test", "./..."]

FROM source AS build
ARG GCC_VERSION TARGETARCH
RUN GOARCH=$TARGETARCH scripts/build /out \
    && ln -s git-gitopia /out/git-remote-gitopia

FROM debian:trixie-slim AS server
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl git openssh-client \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 10001 gcc \
    && useradd --uid 10001 --gid 10001 --create-home gcc \
    && install --directory --owner 10001 --group 10001 --mode 0700 /workspace /var/log/gcc
COPY --from=build /out/ /usr/local/bin/
USER 10001:10001
WORKDIR /workspace
# A published port cannot reach loopback. The server still refuses to start
# until GCC_MCP_AUTH_MODE says how clients authenticate.
ENV GCC_MCP_TRANSPORT=streamable-http
ENV GCC_MCP_HOST=0.0.0.0
ENV GCC_MCP_PORT=8000
ENV GCC_MCP_ALLOW_PUBLIC_HTTP=true
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=5s CMD curl --fail --silent --noproxy '*' "http://127.0.0.1:${GCC_MCP_PORT}/healthz"
ENTRYPOINT ["git-gcc", "mcp"]
