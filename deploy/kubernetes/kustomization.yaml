# Needs the secrets `daymarch` and `gateway-tls`. See docs/deploying.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: daymarch

labels:
  - pairs:
      app.kubernetes.io/name: daymarch
    includeSelectors: true

resources:
  - nats.yaml
  - stores.yaml
  - workers.yaml
  - autoscaler.yaml
  - gateway.yaml
  - network.yaml

configMapGenerator:
  - name: nats
    files: [nats.conf]
  - name: daymarch
    literals:
      - DAYMARCH_NATS=nats://nats-0.nats:4222,nats://nats-1.nats:4222,nats://nats-2.nats:4222
      - DAYMARCH_NATS_USER=daymarch
      - DAYMARCH_METRICS=0.0.0.0:9420

patches:
  - path: patches/service.yaml
    target:
      labelSelector: tier in (public, inner)
  - path: patches/inner.yaml
    target:
      labelSelector: tier = inner
