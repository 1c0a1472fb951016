global:
  scrape_interval: 15s

scrape_configs:
  - job_name: daymarch
    # Compose's DNS gives the address of every replica.
    dns_sd_configs:
      - names: [gateway, orchestrator, map, movement, transport, combat, reporting]
        type: A
        port: 9420
        refresh_interval: 5s
