# NATS and the services' ports are not encrypted, so only Daymarch's own pods may reach them.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: daymarch
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: daymarch}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: daymarch}
    - ports:
        - {port: https}
    - from:
        - namespaceSelector: {}
      ports:
        - {port: metrics}
