# The tests, as the server's user and with no network but loopback:
#   docker compose -f scripts/container/compose.test.yaml run --build --rm test
name: gcc-test

services:
  test:
    build:
      context: ../..
      dockerfile: scripts/container/Dockerfile
      target: test
    network_mode: none
    init: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
