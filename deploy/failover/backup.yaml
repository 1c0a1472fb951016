# DAYMARCH_BACKUP and the bucket's keys. No other service needs them.
- {op: add, path: /spec/template/spec/containers/0/envFrom/-, value: {secretRef: {name: backup}}}
