# Build from the repository's root: docker build --file deploy/Dockerfile --tag daymarch .

FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry,sharing=locked \
    --mount=type=cache,target=/src/target,sharing=locked \
    cargo build --release --locked && install --strip target/release/daymarch /daymarch

FROM debian:bookworm-slim
# Webhooks and OTLP need the authorities, and a health check needs curl.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 10001 daymarch \
    && useradd --uid 10001 --gid 10001 --no-create-home --shell /usr/sbin/nologin daymarch \
    && install --directory --owner 10001 --group 10001 --mode 700 /data
COPY --from=build /daymarch /usr/local/bin/daymarch
USER 10001:10001
VOLUME ["/data"]
EXPOSE 7420
ENTRYPOINT ["daymarch"]
CMD ["up", "--data", "/data", "--listen", "0.0.0.0:7420"]
