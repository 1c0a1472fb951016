# A new pod fills its store from the map's. The autoscaler sets the number of movement's replicas.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: movement
  labels: {tier: inner}
spec:
  selector:
    matchLabels: {service: movement}
  template:
    metadata:
      labels: {service: movement}
    spec:
      containers:
        - name: daymarch
          args: [serve, movement, --data, /data, --listen, "0.0.0.0:7421"]
          resources:
            requests: {cpu: 500m, memory: 512Mi}
      volumes:
        - {name: data, emptyDir: {}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: transport
  labels: {tier: inner}
spec:
  replicas: 1
  selector:
    matchLabels: {service: transport}
  template:
    metadata:
      labels: {service: transport}
    spec:
      containers:
        - name: daymarch
          args: [serve, transport, --data, /data, --listen, "0.0.0.0:7421"]
          resources:
            requests: {cpu: 100m, memory: 512Mi}
      volumes:
        - {name: data, emptyDir: {}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: combat
  labels: {tier: inner}
spec:
  replicas: 1
  selector:
    matchLabels: {service: combat}
  template:
    metadata:
      labels: {service: combat}
    spec:
      containers:
        - name: daymarch
          args: [serve, combat, --data, /data, --listen, "0.0.0.0:7421"]
          resources:
            requests: {cpu: 250m, memory: 512Mi}
      volumes:
        - {name: data, emptyDir: {}}
