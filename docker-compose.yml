# Corehill on one Docker host. Copy deploy/compose.env to .env and fill it in: docs/deployment.md has the steps.
name: corehill

x-corehill: &corehill
  build:
    context: .
    dockerfile: deploy/Dockerfile
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: &logging
    driver: local # it rotates

x-storage: &storage
  COREHILL_DATABASE_URL: postgresql://corehill:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/corehill
  COREHILL_BROKER_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0

x-after-migration: &after-migration
  migrate: { condition: service_completed_successfully }
  redis: { condition: service_healthy }

x-check: &check
  interval: 30s
  timeout: 20s
  start_period: 3m # the first start compiles the simulator

services:
  migrate:
    <<: *corehill
    command: [corehill, migrate]
    restart: "no"
    environment: *storage
    networks: [storage]
    depends_on:
      postgres: { condition: service_healthy }

  web:
    <<: *corehill
    command: [corehill, web]
    env_file: .env
    environment:
      <<: *storage
      COREHILL_HOST: 0.0.0.0
      COREHILL_PORT: 8000
      COREHILL_PUBLIC_URL: ${COREHILL_PUBLIC_URL:?set it in .env}
    ports: ["${WEB_PUBLISHED_AT:-127.0.0.1:8000}:8000"]
    networks: [default, storage]
    volumes: ["data:/var/lib/corehill", "cache:/var/cache/corehill"]
    depends_on: *after-migration
    healthcheck: { <<: *check, test: [CMD, corehill, health, web] }

  worker:
    <<: *corehill
    command: [corehill, worker]
    env_file: .env
    environment: *storage
    networks: [storage]
    volumes: ["cache:/var/cache/corehill"]
    depends_on: *after-migration
    healthcheck: { <<: *check, test: [CMD, corehill, health, worker] }

  mail:
    <<: *corehill
    command: [corehill, mail]
    env_file: .env
    environment:
      <<: *storage
      COREHILL_SMTP_HOST: 0.0.0.0
      COREHILL_SMTP_PORT: 8025
    ports: ["${MAIL_PUBLISHED_AT:-127.0.0.1:8025}:8025"]
    networks: [default, storage]
    volumes: ["data:/var/lib/corehill"]
    depends_on: *after-migration
    healthcheck: { <<: *check, test: [CMD, corehill, health, mail] }

  # An ordinary client of the site: it has no password of the database, and no route to it.
  evolver:
    <<: *corehill
    command: [corehill, evolver]
    cpu_shares: 2 # the least, so that it yields to workers: `nice` has no effect across containers
    environment:
      COREHILL_EVOLVER_URL: http://web:8000
      COREHILL_EVOLVER_STATE: /var/lib/corehill/evolver
      COREHILL_EVOLVER_TOKEN: ${COREHILL_EVOLVER_TOKEN:?set it in .env}
      COREHILL_EVOLVER_WORLD: ${COREHILL_EVOLVER_WORLD:-}
      COREHILL_EVOLVER_CORES: ${COREHILL_EVOLVER_CORES:-}
      COREHILL_EVOLVER_PATIENCE_MINUTES: ${COREHILL_EVOLVER_PATIENCE_MINUTES:-}
    volumes: ["evolver:/var/lib/corehill", "evolver-cache:/var/cache/corehill"]
    depends_on:
      web: { condition: service_healthy }
    healthcheck: { <<: *check, test: [CMD, corehill, health, evolver] }

  postgres:
    image: postgres:15
    restart: unless-stopped
    logging: *logging
    # By default PostgreSQL's own log quotes the rows that a statement failed on.
    command: [postgres, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_USER: corehill
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    networks: [storage]
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the server that first fills the volume listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, corehill]
      interval: 5s
      start_period: 1m

  # It holds only wake-up calls, so it needs no volume.
  redis:
    image: redis:7
    restart: unless-stopped
    logging: *logging
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    networks: [storage]
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 5s

networks:
  storage:
    internal: true

volumes:
  cache:
  data:
  evolver:
  evolver-cache:
  postgres:
