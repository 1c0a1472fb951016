apiVersion: 1
providers:
  - name: Daymarch
    type: file
    options:
      path: /etc/dashboards
