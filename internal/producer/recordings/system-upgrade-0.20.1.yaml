---
apiVersion: upgrade.cattle.io/v1
kind: Plan
metadata:
  labels:
    team: pay
  name: servers
  namespace: shop
spec:
  cordon: true
  nodeSelector:
    matchLabels:
      role: server
  upgrade:
    image: rancher/k3s-upgrade
  version: v1.34.1+k3s1
---
apiVersion: batch/v1
kind: Job
metadata:
  labels:
    plan.upgrade.cattle.io/servers: 0123abcd
    team: pay
    upgrade.cattle.io/controller: system-upgrade-controller
    upgrade.cattle.io/exclusive: "false"
    upgrade.cattle.io/node: node-a
    upgrade.cattle.io/plan: servers
    upgrade.cattle.io/version: v1.34.1-k3s1
  name: apply-servers-on-node-a-with-0123abcd
  namespace: shop
  ownerReferences:
  - apiVersion: upgrade.cattle.io/v1
    kind: Plan
    name: servers
spec:
  template:
    metadata:
      labels:
        plan.upgrade.cattle.io/servers: 0123abcd
        team: pay
        upgrade.cattle.io/controller: system-upgrade-controller
        upgrade.cattle.io/exclusive: "false"
        upgrade.cattle.io/node: node-a
        upgrade.cattle.io/plan: servers
        upgrade.cattle.io/version: v1.34.1-k3s1
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: kubernetes.io/hostname
                operator: In
                values:
                - node-a
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchExpressions:
              - key: upgrade.cattle.io/plan
                operator: In
                values:
                - servers
            topologyKey: kubernetes.io/hostname
      containers:
      - image: rancher/k3s-upgrade:v1.34.1-k3s1
        name: upgrade
        securityContext:
          capabilities:
            add:
            - CAP_SYS_BOOT
          privileged: true
      hostIPC: true
      hostNetwork: true
      hostPID: true
      initContainers:
      - image: rancher/kubectl:v1.30.3
        name: cordon
      tolerations:
      - effect: NoSchedule
        key: node.kubernetes.io/unschedulable
        operator: Exists
      volumes:
      - hostPath:
          path: /
        name: host-root
---
apiVersion: upgrade.cattle.io/v1
kind: Plan
metadata:
  labels:
    team: pay
  name: agents
  namespace: shop
spec:
  drain:
    force: true
  nodeSelector:
    matchLabels:
      role: agent
  prepare:
    image: rancher/k3s-upgrade
  priorityClassName: high
  tolerations:
  - key: data
    operator: Exists
  upgrade:
    image: rancher/k3s-upgrade:v1
    securityContext:
      runAsUser: 0
    volumes:
    - destination: /host-etc
      name: etc
      source: /etc
  version: v1.34.1+k3s1
---
apiVersion: batch/v1
kind: Job
metadata:
  labels:
    plan.upgrade.cattle.io/agents: 0123abcd
    team: pay
    upgrade.cattle.io/controller: system-upgrade-controller
    upgrade.cattle.io/exclusive: "false"
    upgrade.cattle.io/node: node-a
    upgrade.cattle.io/plan: agents
    upgrade.cattle.io/version: v1.34.1-k3s1
  name: apply-agents-on-node-a-with-0123abcd
  namespace: shop
  ownerReferences:
  - apiVersion: upgrade.cattle.io/v1
    kind: Plan
    name: agents
spec:
  template:
    metadata:
      labels:
        plan.upgrade.cattle.io/agents: 0123abcd
        team: pay
        upgrade.cattle.io/controller: system-upgrade-controller
        upgrade.cattle.io/exclusive: "false"
        upgrade.cattle.io/node: node-a
        upgrade.cattle.io/plan: agents
        upgrade.cattle.io/version: v1.34.1-k3s1
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: kubernetes.io/hostname
                operator: In
                values:
                - node-a
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchExpressions:
              - key: upgrade.cattle.io/plan
                operator: In
                values:
                - agents
            topologyKey: kubernetes.io/hostname
      containers:
      - image: rancher/k3s-upgrade:v1
        name: upgrade
        securityContext:
          runAsUser: 0
      hostIPC: true
      hostNetwork: true
      hostPID: true
      initContainers:
      - image: rancher/k3s-upgrade:v1.34.1-k3s1
        name: prepare
      - image: rancher/kubectl:v1.30.3
        name: drain
      priorityClassName: high
      tolerations:
      - effect: NoSchedule
        key: node.kubernetes.io/unschedulable
        operator: Exists
      - key: data
        operator: Exists
      volumes:
      - hostPath:
          path: /
        name: host-root
      - hostPath:
          path: /etc
        name: etc
---
apiVersion: upgrade.cattle.io/v1
kind: Plan
metadata:
  labels:
    team: pay
  name: os
  namespace: shop
spec:
  nodeSelector: {}
  upgrade:
    image: example.com/os
  version: v2
---
apiVersion: batch/v1
kind: Job
metadata:
  labels:
    plan.upgrade.cattle.io/os: 0123abcd
    team: pay
    upgrade.cattle.io/controller: system-upgrade-controller
    upgrade.cattle.io/exclusive: "false"
    upgrade.cattle.io/node: node-a
    upgrade.cattle.io/plan: os
    upgrade.cattle.io/version: v2
  name: apply-os-on-node-a-with-0123abcd
  namespace: shop
  ownerReferences:
  - apiVersion: upgrade.cattle.io/v1
    kind: Plan
    name: os
spec:
  template:
    metadata:
      labels:
        plan.upgrade.cattle.io/os: 0123abcd
        team: pay
        upgrade.cattle.io/controller: system-upgrade-controller
        upgrade.cattle.io/exclusive: "false"
        upgrade.cattle.io/node: node-a
        upgrade.cattle.io/plan: os
        upgrade.cattle.io/version: v2
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: kubernetes.io/hostname
                operator: In
                values:
                - node-a
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchExpressions:
              - key: upgrade.cattle.io/plan
                operator: In
                values:
                - os
            topologyKey: kubernetes.io/hostname
      containers:
      - image: example.com/os:v2
        name: upgrade
        securityContext:
          capabilities:
            add:
            - CAP_SYS_BOOT
          privileged: true
      hostIPC: true
      hostNetwork: true
      hostPID: true
      tolerations:
      - effect: NoSchedule
        key: node.kubernetes.io/unschedulable
        operator: Exists
      volumes:
      - hostPath:
          path: /
        name: host-root
