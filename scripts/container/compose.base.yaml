# What the development and production servers share. It is not run by itself.
services:
  server:
    build:
      context: ../..
      dockerfile: scripts/container/Dockerfile
      target: server
    image: gcc-toolkit
    ports:
      - 127.0.0.1:${PUBLISHED_PORT:-8000}:8000
    environment:
      GCC_MCP_ALLOWED_HOSTS: ${GCC_MCP_ALLOWED_HOSTS:-}
      GCC_MCP_ALLOWED_ROOTS: ${GCC_MCP_ALLOWED_ROOTS:-}
      GCC_MCP_PATH_MAP: ${GCC_MCP_PATH_MAP:-}
      GCC_MCP_TRUST_LEVEL: ${GCC_MCP_TRUST_LEVEL:-}
      GCC_MCP_DRY_RUN: ${GCC_MCP_DRY_RUN:-}
      GCC_MCP_TOOLSETS: ${GCC_MCP_TOOLSETS:-}
      GCC_MCP_SYNC_INTERVAL: ${GCC_MCP_SYNC_INTERVAL:-}
      GCC_MCP_SYNC_DIRECTORIES: ${GCC_MCP_SYNC_DIRECTORIES:-}
    volumes:
      - workspace:/workspace
    init: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # Time for the calls in flight, and then for the last sync.
    stop_grace_period: 60s
    restart: unless-stopped
