# Put SPEED_PUBLIC_URL and POSTGRES_PASSWORD (letters and digits) in deploy/.env, with any other
# settings from docs/hosting/settings.md, then:
#   docker compose -f deploy/compose.yaml up -d

name: speed

services:
  site:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    command: ["serve", "--workers", "2"]
    env_file: [{ path: .env, required: false }]
    environment:
      # A container cannot see the address that phones reach it by.
      SPEED_PUBLIC_URL: ${SPEED_PUBLIC_URL:?the address that players use, such as http://192.168.1.20:8000}
      SPEED_TRUSTED_PROXIES: ${SPEED_TRUSTED_PROXIES:-}
      # These two are on this machine, in a network of the containers' own, so they need no TLS.
      DATABASE_URL: ${DATABASE_URL:-postgres://speed:${POSTGRES_PASSWORD:?}@postgres:5432/speed?sslmode=disable}
      REDIS_URL: ${REDIS_URL:-redis://redis:6379/0}
    ports: ["8000:8000"]
    volumes: ["site:/data"]
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }
    # A busy server hands its tables over in turn.
    stop_grace_period: 45s
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: speed
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "speed"]
      interval: 3s
      retries: 20
    restart: unless-stopped

  redis:
    image: redis:7
    command: ["redis-server", "--appendonly", "yes", "--appendfsync", "always"]
    volumes: ["redis:/data"]
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 3s
      retries: 20
    restart: unless-stopped

volumes:
  site:
  postgres:
  redis:
