apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: movement
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: movement}
  minReplicas: 2
  maxReplicas: 8
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
  behavior:
    # A new replica must load each world that it is asked about, so one large turn should not call for more.
    scaleUp:
      stabilizationWindowSeconds: 60
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: movement
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {service: movement}
