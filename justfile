# List the recipes
default:
    @just --list

# Check formatting and lints, and run every test; what they need is fetched into target/tools
verify:
    scripts/lint
    tests/run
    tests/clients
    tests/web
    tests/deploy

# Run nats-server and the seven services until Ctrl-C
cluster data="daymarch-data" address="127.0.0.1:7420":
    @exec scripts/cluster {{ quote(data) }} {{ quote(address) }}
