# Two servers for nginx.conf on the host, so that an upgrade stops no game. In deploy/:
#   docker compose -f compose.yaml -f compose.pair.yaml up -d

services:
  site:
    ports: !override ["127.0.0.1:8001:8000"]

  second:
    extends: { file: compose.yaml, service: site }
    ports: !override ["127.0.0.1:8002:8000"]
