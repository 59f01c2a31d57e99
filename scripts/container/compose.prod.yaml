# A server to put behind a TLS proxy; docs/deployment.md has the steps.
name: gcc

services:
  server:
    extends: {file: compose.base.yaml, service: server}
    environment:
      GCC_MCP_SECURITY_PROFILE: strict
      GCC_MCP_AUTH_MODE: token
      GCC_MCP_AUTH_TOKEN: ${GCC_MCP_AUTH_TOKEN:?set it in scripts/container/.env}
      GCC_MCP_AUTH_RESOURCE_SERVER_URL: ${GCC_MCP_AUTH_RESOURCE_SERVER_URL:-}
      GCC_MCP_RATE_LIMIT_PER_MINUTE: ${GCC_MCP_RATE_LIMIT_PER_MINUTE:-120}
      GCC_MCP_AUDIT_LOG: /var/log/gcc/server-audit.jsonl
      GCC_MCP_AUDIT_SIGNING_KEY_FILE: /run/secrets/audit_signing_key
      GCC_MCP_AUDIT_SIGNING_KEY_ID: ${GCC_MCP_AUDIT_SIGNING_KEY_ID:-key-1}
    secrets: [audit_signing_key]
    volumes:
      - audit:/var/log/gcc
    read_only: true
    tmpfs: [/tmp]

secrets:
  audit_signing_key:
    file: secrets/audit_signing_key

volumes:
  workspace:
  audit:
