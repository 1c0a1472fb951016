# The orchestrator's and the map's stores are the record. Reporting's could be rebuilt, but only from the first turn on.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: orchestrator
  labels: {tier: inner}
spec:
  replicas: 1
  serviceName: orchestrator
  selector:
    matchLabels: {service: orchestrator}
  template:
    metadata:
      labels: {service: orchestrator}
    spec:
      containers:
        - name: daymarch
          args: [serve, orchestrator, --data, /data, --listen, "0.0.0.0:7421"]
          resources:
            requests: {cpu: 250m, memory: 256Mi}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: map
  labels: {tier: inner}
spec:
  replicas: 1
  serviceName: map
  selector:
    matchLabels: {service: map}
  template:
    metadata:
      labels: {service: map}
    spec:
      containers:
        - name: daymarch
          args: [serve, map, --data, /data, --listen, "0.0.0.0:7421"]
          resources:
            requests: {cpu: 250m, memory: 512Mi}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: reporting
  labels: {tier: inner}
spec:
  replicas: 1
  serviceName: reporting
  selector:
    matchLabels: {service: reporting}
  template:
    metadata:
      labels: {service: reporting}
    spec:
      containers:
        - name: daymarch
          args: [serve, reporting, --data, /data, --listen, "0.0.0.0:7421"]
          resources:
            requests: {cpu: 250m, memory: 512Mi}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}
