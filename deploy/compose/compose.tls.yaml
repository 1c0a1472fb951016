# Goes after compose.yaml, and has the gateway speak TLS.
services:
  gateway:
    environment:
      DAYMARCH_TLS_CERT: /tls/tls.crt
      DAYMARCH_TLS_KEY: /tls/tls.key
    volumes: ["${DAYMARCH_TLS_FOLDER:?name a folder with tls.crt and tls.key}:/tls:ro"]
    healthcheck:
      # The certificate is for the public name, not for this address.
      test: [CMD, curl, --fail, --silent, --insecure, "https://127.0.0.1:7420/readyz"]
