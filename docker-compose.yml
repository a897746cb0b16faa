# Lyra, PostgreSQL with pgvector, and Neo4j. See docs/deploying/compose.md.
name: lyra

services:
  lyra:
    build: .
    init: true
    restart: unless-stopped
    stop_grace_period: 30s
    depends_on:
      neomem-postgres:
        condition: service_healthy
      neomem-neo4j:
        condition: service_started # the mirror catches up
    # Here, so that every command in the container finds the databases. The rest is read from .env.
    environment:
      LYRA_DATABASE_URL: ${LYRA_DATABASE_URL:-}
      POSTGRES_HOST: ${POSTGRES_HOST:-neomem-postgres}
      POSTGRES_PORT: ${POSTGRES_PORT:-5432}
      POSTGRES_USER: &user ${POSTGRES_USER:-lyra}
      POSTGRES_PASSWORD: &password ${POSTGRES_PASSWORD:-lyra-unpublished}
      POSTGRES_DB: &database ${POSTGRES_DB:-lyra}
      NEO4J_URI: ${NEO4J_URI:-bolt://neomem-neo4j:7687}
      NEO4J_USERNAME: ${NEO4J_USERNAME:-neo4j}
      NEO4J_PASSWORD: ${NEO4J_PASSWORD:-lyra-loopback}
      NEO4J_LOCAL: ${NEO4J_LOCAL:-}
    ports:
      - ${LYRA_BIND:-127.0.0.1}:7077:7077
      - ${LYRA_BIND:-127.0.0.1}:7078:7078
      - ${LYRA_BIND:-127.0.0.1}:7081:7081
      - ${LYRA_BIND:-127.0.0.1}:7090:7090
    extra_hosts:
      - host.docker.internal:host-gateway # for a model server on the host
    volumes:
      - data:/data
      - models:/cache
      - type: bind
        source: ./.env
        target: /etc/lyra/env
        read_only: true
        bind:
          create_host_path: false # or a missing file would become a folder
    networks: [lyra_net]

  neomem-postgres:
    image: pgvector/pgvector:pg17
    hostname: neomem-postgres
    restart: unless-stopped
    shm_size: 256m
    environment:
      POSTGRES_USER: *user
      POSTGRES_PASSWORD: *password
      POSTGRES_DB: *database
    healthcheck:
      # Over TCP, since the server that sets up a new volume listens only on its socket.
      test: [CMD-SHELL, 'pg_isready -h 127.0.0.1 -U "$$POSTGRES_USER" -d "$$POSTGRES_DB"']
      interval: 5s
      retries: 24
    volumes:
      - postgres:/var/lib/postgresql/data
    networks: [lyra_net]

  neomem-neo4j:
    image: neo4j:5.26
    hostname: neomem-neo4j
    restart: unless-stopped
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:-lyra-loopback}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
    ports:
      - ${LYRA_NEO4J_BIND:-127.0.0.1}:7474:7474
      - ${LYRA_NEO4J_BIND:-127.0.0.1}:7687:7687
    volumes:
      - neo4j:/data
    networks: [lyra_net]

# The default password never leaves loopback.
x-neo4j-guard: ${LYRA_NEO4J_BIND:+${NEO4J_PASSWORD:?set a password of your own before you set LYRA_NEO4J_BIND}}

networks:
  lyra_net:
    name: lyra_net

volumes:
  data:
  models:
  postgres:
  neo4j:
    # A volume keeps its first password, so one of your own gets a volume of its own.
    name: ${COMPOSE_PROJECT_NAME:-lyra}_neo4j${NEO4J_PASSWORD:+_own_password}
