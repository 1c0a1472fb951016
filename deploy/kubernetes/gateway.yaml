apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
  labels: {tier: public}
spec:
  replicas: 2
  selector:
    matchLabels: {service: gateway}
  template:
    metadata:
      labels: {service: gateway}
    spec:
      # The wait before SIGTERM, then ten seconds for the calls, and some to spare.
      terminationGracePeriodSeconds: 30
      containers:
        - name: daymarch
          args: [serve, gateway, --data, /data, --listen, "0.0.0.0:7420"]
          env:
            - {name: DAYMARCH_TLS_CERT, value: /tls/tls.crt}
            - {name: DAYMARCH_TLS_KEY, value: /tls/tls.key}
          ports:
            - {name: https, containerPort: 7420}
          volumeMounts:
            - {name: tls, mountPath: /tls, readOnly: true}
          # Not /readyz, which would take every gateway away while any one service restarts.
          readinessProbe:
            httpGet: {path: /, port: https, scheme: HTTPS}
            periodSeconds: 5
            timeoutSeconds: 3
          # Kubernetes goes on routing to a pod for a moment after it has begun to end it, so SIGTERM waits.
          lifecycle:
            preStop:
              sleep: {seconds: 10}
          resources:
            requests: {cpu: 250m, memory: 128Mi}
      volumes:
        - {name: data, emptyDir: {}}
        - name: tls
          secret: {secretName: gateway-tls}
---
apiVersion: v1
kind: Service
metadata:
  name: gateway
spec:
  type: LoadBalancer
  selector: {service: gateway}
  ports:
    - {name: https, port: 443, targetPort: https}
