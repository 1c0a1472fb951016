# The manifests of ../kubernetes, changed so that a lost node is replaced with no operator. The record is in a bucket, and
# no pod has a volume claim. Needs the secret `backup` too. See docs/deploying.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: daymarch

resources:
  - ../kubernetes

patches:
  # A StatefulSet never replaces a pod on a node that is silent, since that pod may still run. A Deployment does, and
  # here the bucket fences the old one off.
  - path: deployment.yaml
    target: {kind: StatefulSet, name: orchestrator|map|reporting}
    options: {allowKindChange: true}
  - path: backup.yaml
    target: {name: orchestrator|map}
  - path: lost-node.yaml
    target:
      labelSelector: tier in (public, inner)
