# What the six services behind the gateway have in common. They find each other over NATS, and need no Service.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      containers:
        - name: daymarch
          env:
            - name: DAYMARCH_ADVERTISE
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
          ports:
            - {name: grpc, containerPort: 7421}
          readinessProbe:
            grpc: {port: 7421}
            periodSeconds: 5
            timeoutSeconds: 3
