# What all seven services have in common. The target chooses the objects, not this kind and name.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    metadata:
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9420"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: daymarch
          image: daymarch
          envFrom:
            - configMapRef: {name: daymarch}
            - secretRef: {name: daymarch}
          ports:
            - {name: metrics, containerPort: 9420}
          volumeMounts:
            - {name: data, mountPath: /data}
          # This port answers while a service still waits for NATS, which a restart would not help.
          livenessProbe:
            httpGet: {path: /metrics, port: metrics}
            timeoutSeconds: 5
            failureThreshold: 6
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
