# A server for this machine alone, without authentication:
#   docker compose -f scripts/container/compose.dev.yaml up --build
name: gcc-dev

services:
  server:
    extends: {file: compose.base.yaml, service: server}
    environment:
      GCC_MCP_AUTH_MODE: "off"

volumes:
  workspace:
