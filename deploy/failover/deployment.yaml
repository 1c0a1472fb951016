- {op: replace, path: /kind, value: Deployment}
- {op: remove, path: /spec/serviceName}
- {op: remove, path: /spec/volumeClaimTemplates}
- {op: add, path: /spec/template/spec/volumes, value: [{name: data, emptyDir: {}}]}
# In an upgrade the old pod stops first. Otherwise it would be fenced off, and restarted in vain until it was deleted.
- {op: add, path: /spec/strategy, value: {type: Recreate}}
