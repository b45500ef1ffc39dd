- name: maintenance takes the server's security context, and few of its tolerations
  objects: |
    apiVersion: velero.io/v1
    kind: Schedule
    metadata: {name: files, namespace: velero}
    spec: {template: {defaultVolumesToFsBackup: true}}
    ---
    apiVersion: velero.io/v1
    kind: Schedule
    metadata: {name: objects-only, namespace: velero}
    spec: {template: {}}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: maintenance, namespace: velero}
    data: {global: '{"podResources": {"cpuRequest": "100m", "cpuLimit": "0", "memoryRequest": "128Mi", "memoryLimit": "1Gi"}}'}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: velero, namespace: velero}
    spec:
      template:
        spec:
          securityContext: {runAsNonRoot: true}
          tolerations: [{key: CriticalAddonsOnly, operator: Exists}, {key: infra, operator: Exists}]
          containers:
          - {name: velero, image: "velero/velero:v1.18.1", args: [server, --repo-maintenance-job-configmap=maintenance], securityContext: {privileged: false}}
  show: [spec.tolerations, spec.securityContext]
  want: |
    pod velero/files-maintain-job, 0 to 1
      regular velero-repo-maintenance-container by velero: requests.cpu=100m requests.memory=128Mi limits.memory=1Gi
        field data.global: in ConfigMap velero/maintenance
      spec.tolerations: [{"effect":"NoSchedule","key":"os","operator":"Equal","value":"windows"},{"key":"CriticalAddonsOnly","operator":"Exists"}]
      spec.securityContext: {"runAsNonRoot":true}
