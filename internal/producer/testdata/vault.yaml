- name: two containers share the defaults
  objects: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      annotations:
        vault.hashicorp.com/agent-inject: "true"
        vault.hashicorp.com/role: "web"
    spec:
      containers: [{name: web, image: "web:1", volumeMounts: [{name: token, mountPath: /var/run/secrets/kubernetes.io/serviceaccount}]}]
  show:
  - spec.containers[vault-agent].image
  - spec.containers[vault-agent].securityContext
  want: |
    pod default/web, 1 to 1
      init vault-agent-init by vault: requests.cpu=250m requests.memory=64Mi limits.cpu=500m limits.memory=128Mi
        annotation metadata.annotations["vault.hashicorp.com/agent-limits-cpu"]: with agent-limits-ephemeral, agent-limits-mem, agent-requests-cpu, agent-requests-ephemeral, agent-requests-mem; both of Vault's containers share them, and empty text removes a default
      regular web
      regular vault-agent by vault: requests.cpu=250m requests.memory=64Mi limits.cpu=500m limits.memory=128Mi
        annotation metadata.annotations["vault.hashicorp.com/agent-limits-cpu"]: with agent-limits-ephemeral, agent-limits-mem, agent-requests-cpu, agent-requests-ephemeral, agent-requests-mem; both of Vault's containers share them, and empty text removes a default
      spec.containers[vault-agent].image: hashicorp/vault:2.0.4
      spec.containers[vault-agent].securityContext: {"allowPrivilegeEscalation":false,"capabilities":{"drop":["ALL"]},"readOnlyRootFilesystem":true,"runAsGroup":1000,"runAsNonRoot":true,"runAsUser":100}
      assumption: the Vault agent injector is assumed to be version 1.7.6; state yours with --producer vault=VERSION
  fixes:
  - container: vault-agent
    resources: {requests: {cpu: 50m, memory: 64Mi}, limits: {memory: 128Mi}}
    want: |
      set metadata.annotations["vault.hashicorp.com/agent-limits-cpu"]: ""
      set metadata.annotations["vault.hashicorp.com/agent-requests-cpu"]: 50m

- name: an empty annotation drops a limit
  versions: {vault: 1.7.6}
  objects: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      annotations:
        vault.hashicorp.com/agent-inject: "true"
        vault.hashicorp.com/role: "web"
        vault.hashicorp.com/agent-limits-cpu: ""
        vault.hashicorp.com/agent-pre-populate-only: "true"
    spec:
      containers: [{name: web, image: "web:1", volumeMounts: [{name: token, mountPath: /var/run/secrets/kubernetes.io/serviceaccount}]}]
  want: |
    pod default/web, 1 to 1
      init vault-agent-init by vault: requests.cpu=250m requests.memory=64Mi limits.memory=128Mi
        annotation metadata.annotations["vault.hashicorp.com/agent-limits-cpu"]: with agent-limits-ephemeral, agent-limits-mem, agent-requests-cpu, agent-requests-ephemeral, agent-requests-mem; both of Vault's containers share them, and empty text removes a default
      regular web
  fixes:
  - container: vault-agent-init
    resources: {requests: {cpu: 250m, memory: 64Mi}, limits: {cpu: "1", memory: 128Mi}}
    want: |
      set metadata.annotations["vault.hashicorp.com/agent-limits-cpu"]: 1

- name: an empty chart value does not
  objects: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: vault-agent-injector, namespace: vault, labels: {}}
    spec:
      template:
        spec:
          containers:
          - name: sidecar-injector
            image: hashicorp/vault-k8s:1.7.6
            env:
            - {name: AGENT_INJECT_CPU_LIMIT, value: ""}
            - {name: AGENT_INJECT_CPU_REQUEST, value: 20m}
            - {name: AGENT_INJECT_VAULT_IMAGE, value: "example.com/vault:2"}
            - {name: AGENT_INJECT_SET_SECURITY_CONTEXT, value: "false"}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      annotations:
        vault.hashicorp.com/agent-inject: "true"
        vault.hashicorp.com/role: "web"
        vault.hashicorp.com/agent-pre-populate: "false"
    spec:
      containers: [{name: web, image: "web:1", volumeMounts: [{name: token, mountPath: /var/run/secrets/kubernetes.io/serviceaccount}]}]
  show:
  - spec.containers[vault-agent].image
  - spec.containers[vault-agent].securityContext
  want: |
    pod default/web, 1 to 1
      regular web
      regular vault-agent by vault: requests.cpu=20m requests.memory=64Mi limits.cpu=500m limits.memory=128Mi
        annotation metadata.annotations["vault.hashicorp.com/agent-limits-cpu"]: with agent-limits-ephemeral, agent-limits-mem, agent-requests-cpu, agent-requests-ephemeral, agent-requests-mem; both of Vault's containers share them, and empty text removes a default
      spec.containers[vault-agent].image: example.com/vault:2

- name: refused without a role or a token
  versions: {vault: 1.7.6}
  objects: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      annotations:
        vault.hashicorp.com/agent-inject: "true"
        vault.hashicorp.com/agent-pre-populate: "false"
        vault.hashicorp.com/agent-limits-mem: "2gb"
    spec:
      automountServiceAccountToken: false
      containers: [{name: web, image: "web:1"}]
  want: |
    pod default/web, 1 to 1
      regular web
      regular vault-agent by vault: requests.cpu=250m requests.memory=64Mi limits.cpu=500m
        annotation metadata.annotations["vault.hashicorp.com/agent-limits-cpu"]: with agent-limits-ephemeral, agent-limits-mem, agent-requests-cpu, agent-requests-ephemeral, agent-requests-mem; both of Vault's containers share them, and empty text removes a default
      error: admission webhook "vault.hashicorp.com" denied the request: error creating new agent sidecar: failed to find service account volume mount
        mount the service account's token, or name a projected one in vault.hashicorp.com/agent-service-account-token-volume-name
      error: admission webhook "vault.hashicorp.com" denied the request: error validating agent configuration: no Vault role found
        set the annotation vault.hashicorp.com/role
      error: Vault refuses this pod, because annotation vault.hashicorp.com/agent-limits-mem is not a quantity

- name: a patch is undecided
  versions: {vault: 1.7.6}
  objects: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      annotations:
        vault.hashicorp.com/agent-inject: "true"
        vault.hashicorp.com/role: "web"
        vault.hashicorp.com/agent-pre-populate: "false"
        vault.hashicorp.com/agent-json-patch: "[]"
    spec:
      containers: [{name: web, image: "web:1", volumeMounts: [{name: token, mountPath: /var/run/secrets/kubernetes.io/serviceaccount}]}]
  want: |
    pod default/web, 1 to 1
      regular web
      regular vault-agent by vault: requests.cpu=250m requests.memory=64Mi limits.cpu=500m limits.memory=128Mi
        annotation metadata.annotations["vault.hashicorp.com/agent-limits-cpu"]: with agent-limits-ephemeral, agent-limits-mem, agent-requests-cpu, agent-requests-ephemeral, agent-requests-mem; both of Vault's containers share them, and empty text removes a default
      undecided: an annotation patches Vault's containers, and podtailor does not apply it

- name: opting out
  versions: {vault: 1.7.6}
  objects: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: web
      annotations:
        vault.hashicorp.com/agent-inject: "false"
    spec:
      containers: [{name: web, image: "web:1"}]
  want: |
    pod default/web, 1 to 1
      regular web

- name: a word that Vault does not know refuses the pod
  versions: {vault: 1.7.6}
  objects: |
    apiVersion: v1
    kind: Pod
    metadata:
      name: asks
      annotations:
        vault.hashicorp.com/agent-inject: 'yes'
        vault.hashicorp.com/role: 'web'
        vault.hashicorp.com/agent-pre-populate: 'false'
    spec: {containers: [{name: web}]}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: caches
      annotations:
        vault.hashicorp.com/agent-inject: 'true'
        vault.hashicorp.com/role: 'web'
        vault.hashicorp.com/agent-pre-populate: 'false'
        vault.hashicorp.com/agent-cache-enable: 'enabled'
    spec: {containers: [{name: web}]}
    ---
    apiVersion: v1
    kind: Pod
    metadata:
      name: template
      annotations:
        vault.hashicorp.com/agent-inject: 'true'
        vault.hashicorp.com/role: 'web'
        vault.hashicorp.com/agent-pre-populate: 'false'
        vault.hashicorp.com/agent-inject-default-template: 'yaml'
    spec: {containers: [{name: web}]}
  want: |
    pod default/asks, 1 to 1
      regular web
      regular vault-agent by vault: requests.cpu=250m requests.memory=64Mi limits.cpu=500m limits.memory=128Mi
        annotation metadata.annotations["vault.hashicorp.com/agent-limits-cpu"]: with agent-limits-ephemeral, agent-limits-mem, agent-requests-cpu, agent-requests-ephemeral, agent-requests-mem; both of Vault's containers share them, and empty text removes a default
      error: Vault refuses this pod, because annotation vault.hashicorp.com/agent-inject is neither true nor false
    pod default/caches, 1 to 1
      regular web
      regular vault-agent by vault: requests.cpu=250m requests.memory=64Mi limits.cpu=500m limits.memory=128Mi
        annotation metadata.annotations["vault.hashicorp.com/agent-limits-cpu"]: with agent-limits-ephemeral, agent-limits-mem, agent-requests-cpu, agent-requests-ephemeral, agent-requests-mem; both of Vault's containers share them, and empty text removes a default
      error: Vault refuses this pod, because annotation vault.hashicorp.com/agent-cache-enable is neither true nor false
    pod default/template, 1 to 1
      regular web
      regular vault-agent by vault: requests.cpu=250m requests.memory=64Mi limits.cpu=500m limits.memory=128Mi
        annotation metadata.annotations["vault.hashicorp.com/agent-limits-cpu"]: with agent-limits-ephemeral, agent-limits-mem, agent-requests-cpu, agent-requests-ephemeral, agent-requests-mem; both of Vault's containers share them, and empty text removes a default
      error: Vault refuses this pod, because annotation vault.hashicorp.com/agent-inject-default-template is neither map nor json
