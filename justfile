# List the recipes
default:
    @just --list

# Check formatting and lints, and run every test; what they need is fetched into target/tools
verify:
    scripts/lint
    tests/run
    scripts/test-clients
    scripts/test-packages
    scripts/test-proxy
    scripts/test-web
    scripts/test-deploy

# Run the engine's tests and the games' cases: all, or those whose names have one of these words
quick *names:
    cargo test --locked -p daymarch-engine -- {{ names }}

# Play many seeds of the fault simulation, and list those that fail; fill the disk at every point of a turn too
soak seeds="10000" first="0":
    DAYMARCH_SEEDS={{ quote(seeds) }} DAYMARCH_FIRST_SEED={{ quote(first) }} cargo test --release --workspace --locked --test system -- --nocapture --include-ignored chaos disks::full

# Cut off and destroy hosts in the middle of turns, in network namespaces; it needs Linux, and iproute2
failover:
    scripts/nats-server >/dev/null && scripts/tools curl seaweedfs:weed >/dev/null
    cargo test --workspace --locked --test system --no-run
    unshare --user --map-root-user --net cargo test --workspace --frozen --test system -- --ignored --nocapture backups::hosts

# Run the benchmarks of docs/performance.md: all, or `engine`, `hosted` or `games`, or only some of theirs
bench suite="" *names:
    cargo build --release --locked -p daymarch -p daymarch-bench-engine -p daymarch-bench-hosted -p daymarch-bench-games
    @for suite in {{ if suite == "" { "engine hosted games" } else { suite } }}; do "${CARGO_TARGET_DIR:-target}/release/bench-$suite" {{ names }} || exit; done

# Build the last release into target/last-release, and say how to have the benchmarks compare with it
last-release commit="0748f0f":
    rm -rf target/last-release/source && mkdir -p target/last-release/source
    git archive {{ quote(commit) }} | tar -xm -C target/last-release/source
    cd target/last-release/source && cargo build --release --locked -p daymarch --target-dir ..
    @echo "export DAYMARCH_RELEASE=$PWD/target/last-release/release/daymarch"

# Fuzz the readers with cargo-fuzz: each target, or those named, for so many seconds
fuzz seconds="600" *targets:
    for target in {{ if targets == "" { "$(cargo fuzz list)" } else { targets } }}; do cargo fuzz run --sanitizer none --debug-assertions "$target" -- -max_total_time={{ seconds }} -timeout=60 -rss_limit_mb=4096 || exit; done

# Write the fixtures of a new format of stores and exports; those of an old one are never overwritten
fixtures:
    cargo test --locked --workspace --test system upgrades::write_fixtures -- --ignored

# Write docs/reference.md from the protos
reference:
    cargo test --locked -p daymarch-gateway write_the_reference -- --ignored

# Hold all later builds to the protos as they are now, unless they break the last baseline
baseline:
    PATH=$(scripts/tools buf) && buf breaking --against tests/fixtures/protos.binpb && buf build --exclude-source-info -o tests/fixtures/protos.binpb

# Run nats-server and the seven services until Ctrl-C
cluster data="daymarch-data" address="127.0.0.1:7420":
    @exec scripts/cluster {{ quote(data) }} {{ quote(address) }}

# Build a package for this kind of machine into target/dist
dist:
    @scripts/dist
