# The seven services on NATS, with Prometheus, Grafana, a collector and Jaeger. See docs/deploying.md.
name: daymarch

x-daymarch: &daymarch
  build:
    context: ../..
    dockerfile: deploy/Dockerfile
  environment: &environment
    DAYMARCH_CLUSTER_SECRET: ${DAYMARCH_CLUSTER_SECRET:?put a long random text in .env}
    DAYMARCH_NATS: nats://nats:4222
    DAYMARCH_NATS_USER: daymarch
    DAYMARCH_NATS_PASSWORD: ${DAYMARCH_NATS_PASSWORD:?put random letters and digits in .env}
    DAYMARCH_METRICS: 0.0.0.0:9420
    OTEL_EXPORTER_OTLP_ENDPOINT: http://collector:4318
    # Prometheus scrapes them instead.
    OTEL_METRICS_EXPORTER: none
  # With no name, this is a new volume for each replica.
  volumes: [/data]
  depends_on: [nats, collector]
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

services:
  gateway:
    <<: *daymarch
    command: serve gateway --data /data --listen 0.0.0.0:7420
    environment:
      <<: *environment
      DAYMARCH_ALLOW_ORIGIN: ${DAYMARCH_ALLOW_ORIGIN:-}
      DAYMARCH_PUBLIC_URL: ${DAYMARCH_PUBLIC_URL:-}
    ports: ["${DAYMARCH_PUBLISH:-127.0.0.1:7420}:7420"]
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:7420/readyz"]
      interval: 5s
      start_period: 1m

  orchestrator:
    <<: *daymarch
    command: serve orchestrator --data /data --listen 0.0.0.0:7421
    environment:
      <<: *environment
      DAYMARCH_ALLOW_WEBHOOK: ${DAYMARCH_ALLOW_WEBHOOK:-}
      DAYMARCH_SMTP: ${DAYMARCH_SMTP:-}
      DAYMARCH_IMAP: ${DAYMARCH_IMAP:-}
      DAYMARCH_MAIL_FROM: ${DAYMARCH_MAIL_FROM:-}
    env_file: &backup [{path: backup.env, required: false}]
    volumes: ["orchestrator:/data"]

  map:
    <<: *daymarch
    command: serve map --data /data --listen 0.0.0.0:7421
    env_file: *backup
    volumes: ["map:/data"]

  movement:
    <<: *daymarch
    command: serve movement --data /data --listen 0.0.0.0:7421

  transport:
    <<: *daymarch
    command: serve transport --data /data --listen 0.0.0.0:7421

  combat:
    <<: *daymarch
    command: serve combat --data /data --listen 0.0.0.0:7421

  reporting:
    <<: *daymarch
    command: serve reporting --data /data --listen 0.0.0.0:7421
    volumes: ["reporting:/data"]

  nats:
    image: nats:2.10.22
    command: --config /etc/nats/nats.conf
    environment:
      # Without the inner quotes, NATS would read a password that starts with a digit as a number.
      PASSWORD: '"${DAYMARCH_NATS_PASSWORD}"'
    volumes: ["./nats.conf:/etc/nats/nats.conf:ro"]
    user: "10001:10001"
    restart: unless-stopped

  collector:
    image: otel/opentelemetry-collector:0.111.0
    command: --config /etc/otelcol/config.yaml
    volumes: ["./collector.yaml:/etc/otelcol/config.yaml:ro"]
    depends_on: [jaeger]
    restart: unless-stopped

  jaeger:
    image: jaegertracing/all-in-one:1.62.0
    command: --memory.max-traces 20000 --collector.otlp.grpc.host-port 0.0.0.0:4317
    ports: ["127.0.0.1:16686:16686"]
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v2.55.1
    command: >-
      --config.file /etc/prometheus/prometheus.yaml --storage.tsdb.path /prometheus --web.listen-address 0.0.0.0:9090
    volumes: ["./prometheus.yaml:/etc/prometheus/prometheus.yaml:ro", "prometheus:/prometheus"]
    ports: ["127.0.0.1:9090:9090"]
    restart: unless-stopped

  grafana:
    image: grafana/grafana:11.3.0
    environment:
      # Whoever reaches it may look, and nobody can log in.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_BASIC_ENABLED: "false"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/dashboards/turns.json
    volumes:
      - ./grafana/datasources.yaml:/etc/grafana/provisioning/datasources/daymarch.yaml:ro
      - ./grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/daymarch.yaml:ro
      - ../dashboards:/etc/dashboards:ro
    ports: ["127.0.0.1:3000:3000"]
    restart: unless-stopped

volumes:
  orchestrator:
  map:
  reporting:
  prometheus:
