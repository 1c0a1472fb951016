# shellcheck shell=bash
# For the scripts that test clients: starts a real `daymarch up`, and stops it at the exit with whatever is in `started`.
# DAYMARCH names a binary to use instead of building one.

if [ -z "${DAYMARCH:-}" ]; then
  cargo build --workspace --all-targets --locked
  DAYMARCH=$(cd "${CARGO_TARGET_DIR:-target}" && pwd)/debug/daymarch
fi
export DAYMARCH no_proxy=127.0.0.1

work=$(mktemp -d)
started=()
trap 'kill "${started[@]}" 2>/dev/null || true; wait; rm -rf "$work"' EXIT

# Usage: start_server OPTION... It sets DAYMARCH_SERVER, and DAYMARCH_TOKEN to the host's.
start_server() {
  mkfifo "$work/output"
  RUST_LOG=warn "$DAYMARCH" up --data "$work/data" --listen 127.0.0.1:0 "$@" >"$work/output" &
  started+=($!)
  exec 3<"$work/output"
  read -r listening <&3
  DAYMARCH_TOKEN=$(cat "$work/data/admin.token")
  export DAYMARCH_SERVER=${listening##* } DAYMARCH_TOKEN
}

# Usage: expect TEXT COMMAND... The command must succeed, and print the text.
expect() {
  local output
  if output=$("${@:2}" 2>&1) && [[ $output == *"$1"* ]]; then
    echo "ok: ${*:2}"
  else
    printf 'Expected %s from %s, but got:\n%s\n' "$1" "${*:2}" "$output" >&2
    exit 1
  fi
}

# Usage: failing COMMAND... It succeeds if the command fails.
failing() {
  ! "$@"
}

# Usage: by_curl SERVICE/METHOD REQUEST [OPTION...] The HTTP status follows the answer.
by_curl() {
  curl --silent --no-buffer --write-out '%{http_code}' -H "authorization: Bearer $DAYMARCH_TOKEN" -d "$2" "${@:3}" \
    "$DAYMARCH_SERVER/daymarch.v1.$1"
}

# Usage: by_buf SERVICE/METHOD REQUEST [OPTION...]
by_buf() {
  buf curl -H "authorization: Bearer $DAYMARCH_TOKEN" -d "$2" "${@:3}" "$DAYMARCH_SERVER/daymarch.v1.$1"
}
