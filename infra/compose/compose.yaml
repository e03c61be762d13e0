# docs/deploy.md says what goes into .env and private/.
name: mergeops

x-server: &server
  build: ../..
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  tmpfs: ["/tmp:mode=1777,size=2g"]
  stop_grace_period: 40s  # Above MERGEOPS_SHUTDOWN_SECONDS.
  networks: [default, database]
  depends_on:
    postgres: {condition: service_healthy}

x-environment: &environment
  MERGEOPS_SETTINGS_FILE: /etc/mergeops/shared/settings.toml
  MERGEOPS_GITHUB_PRIVATE_KEY_FILE: /etc/mergeops/shared/app.pem
  MERGEOPS_DATABASE_URL: postgresql://mergeops:${POSTGRES_PASSWORD:?set it in .env}@postgres/mergeops

services:
  reader:
    <<: *server
    environment:
      <<: *environment
      MERGEOPS_ROLE: reader
      ANTHROPIC_API_KEY: ${ANTHROPIC_API_KEY:-}
    ports: ["127.0.0.1:8000:8000"]
    volumes:
      - reader-cache:/var/lib/mergeops
      - ./private/shared:/etc/mergeops/shared:ro
      - ./private/reader:/etc/mergeops/reader:ro

  applier:
    <<: *server
    environment:
      <<: *environment
      MERGEOPS_ROLE: applier
    volumes:
      - applier-cache:/var/lib/mergeops
      - ./private/shared:/etc/mergeops/shared:ro
      - ./private/applier:/etc/mergeops/applier:ro

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: mergeops
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    networks: [database]
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that runs the first set-up answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=mergeops]
      interval: 5s
      retries: 12

networks:
  database: {internal: true}

volumes:
  applier-cache:
  database:
  reader-cache:
