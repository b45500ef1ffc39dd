# Set any value to null to remove its default. Nothing is required.

image:
  # No public image exists: build and push your own with `make image IMAGE=...`.
  repository: localhost/podtailor-webhook
  # By default, the chart's appVersion.
  tag: ""
  # sha256:..., which wins over the tag.
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# By default, the release's name, with "-podtailor" unless it holds that word.
fullnameOverride: ""
# Labels for every object.
commonLabels: {}

replicas: 2
podDisruptionBudget:
  enabled: true
  maxUnavailable: 1

# The pod's only container. A CPU limit would add throttling to every pod creation.
resources:
  requests:
    cpu: 50m
    memory: 64Mi
  limits:
    memory: 256Mi

nodeSelector:
  kubernetes.io/os: linux
tolerations: []
affinity: {}
# An entry without a labelSelector gets the one for the webhook's pods.
topologySpreadConstraints:
  - maxSkew: 1
    topologyKey: kubernetes.io/hostname
    whenUnsatisfiable: ScheduleAnyway
priorityClassName: ""
podLabels: {}
podAnnotations: {}
# For clusters whose API server cannot reach the pod network. Change ports.webhook
# too, as the kubelet has 10250. The restricted Pod Security level forbids it.
hostNetwork: false

podSecurityContext:
  runAsNonRoot: true
  seccompProfile:
    type: RuntimeDefault
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]

ports:
  # Private GKE clusters let the API server reach only 443 and 10250.
  webhook: 10250
  metrics: 8080
  health: 8081

webhook:
  # Besides the release's namespace and kube-system, which always are.
  excludedNamespaces: []
  # Narrow further where, and for which pods, the webhook is called.
  namespaceSelector: {}
  objectSelector: {}
  timeoutSeconds: 5

certificate:
  # Renewed after two thirds.
  lifetime: 8760h
  certManager:
    # Have cert-manager issue the certificate, rather than the webhook itself.
    enabled: false
    # By default, a self-signed Issuer that the chart makes.
    issuerRef: {}

rbac:
  # Let the admin role change a namespace's PodProfiles, and edit and view read them.
  aggregate: true

serviceMonitor:
  enabled: false
  labels: {}

# debug, info, warn or error. debug logs each patch.
logLevel: info
# How long a stopping replica goes on serving, while the Service forgets it.
shutdownDelaySeconds: 10
