- name: a Plan runs on the host, and only where it selects nodes
  objects: |
    apiVersion: upgrade.cattle.io/v1
    kind: Plan
    metadata: {name: k3s, namespace: system-upgrade}
    spec:
      version: v1.34.1+k3s1
      concurrency: 2
      nodeSelector: {matchLabels: {role: agent}}
      prepare: {image: rancher/k3s-upgrade}
      drain: {force: true}
      upgrade: {image: rancher/k3s-upgrade}
    ---
    apiVersion: upgrade.cattle.io/v1
    kind: Plan
    metadata: {name: nowhere, namespace: system-upgrade}
    spec: {upgrade: {image: rancher/k3s-upgrade}}
  show: ["spec.containers[upgrade].image", "spec.containers[upgrade].securityContext", spec.hostPID]
  want: |
    pod system-upgrade/apply-k3s, 0 to 2
      init prepare by system-upgrade
        none: a Plan has no setting for resources
      init drain by system-upgrade
        none: a Plan has no setting for resources
      regular upgrade by system-upgrade
        none: a Plan has no setting for resources
      spec.containers[upgrade].image: rancher/k3s-upgrade:v1.34.1-k3s1
      spec.containers[upgrade].securityContext: {"capabilities":{"add":["CAP_SYS_BOOT"]},"privileged":true}
      spec.hostPID: true
      assumption: the system upgrade controller is assumed to be version 0.20.1; state yours with --producer system-upgrade=VERSION
