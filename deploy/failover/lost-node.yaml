# By default a pod stays on a lost node for five minutes.
- op: add
  path: /spec/template/spec/tolerations
  value:
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 0}
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 0}
