- name: a solver runs beside the Certificate, and is set on its issuer
  objects: &plain |
    apiVersion: cert-manager.io/v1
    kind: Certificate
    metadata: {name: shop, namespace: shop}
    spec:
      commonName: shop.example
      dnsNames: [shop.example, www.shop.example]
      issuerRef: {kind: ClusterIssuer, name: acme}
    ---
    apiVersion: cert-manager.io/v1
    kind: ClusterIssuer
    metadata: {name: acme}
    spec:
      acme:
        solvers:
        - http01: {ingress: {ingressClassName: nginx}}
  show: [spec.securityContext, spec.nodeSelector, "spec.containers[acmesolver].image"]
  want: |
    pod shop/shop-acme-solver, 0 to 2
      regular acmesolver by cert-manager: requests.cpu=10m requests.memory=64Mi limits.cpu=100m limits.memory=64Mi
        field spec.acme.solvers[0].http01.ingress.podTemplate.spec.resources: in ClusterIssuer acme; shared by every Certificate that this solver serves
      spec.securityContext: {"runAsNonRoot":true,"seccompProfile":{"type":"RuntimeDefault"}}
      spec.nodeSelector: {"kubernetes.io/os":"linux"}
      spec.containers[acmesolver].image: quay.io/jetstack/cert-manager-acmesolver:v1.21.1
      assumption: cert-manager is taken to be version 1.21.1; state yours with --producer cert-manager=VERSION
  fixes:
  - container: acmesolver
    resources: {requests: {cpu: 50m, memory: 64Mi}, limits: {cpu: 100m, memory: 64Mi}}
    want: |
      set spec.acme.solvers[0].http01.ingress.podTemplate.spec.resources.requests.cpu in ClusterIssuer acme: 50m
  - container: acmesolver
    resources: {requests: {cpu: 10m, memory: 64Mi}, limits: {memory: 64Mi}}
    want: |
      no setting of cert-manager can remove limits.cpu for container acmesolver
  - field: tolerations
    value: [{key: edge, operator: Exists}]
    want: |
      set spec.acme.solvers[0].http01.ingress.podTemplate.spec.tolerations in ClusterIssuer acme: [{"key":"edge","operator":"Exists"}]

- name: before 1.19.0 the issuer cannot size the solver
  versions: {cert-manager: 1.18.0}
  objects: *plain
  want: |
    pod shop/shop-acme-solver, 0 to 2
      regular acmesolver by cert-manager: requests.cpu=10m requests.memory=64Mi limits.cpu=100m limits.memory=64Mi
        none: before 1.19.0 only cert-manager's flags set the solver's resources; add its Deployment to the inputs

- name: each name takes the most specific solver
  objects: |
    apiVersion: cert-manager.io/v1
    kind: Certificate
    metadata: {name: shop, labels: {edge: "true"}}
    spec:
      dnsNames: ["*.shop.example", a.inner.example, b.inner.example, other.example, another.example]
      issuerRef: {name: acme}
    ---
    apiVersion: cert-manager.io/v1
    kind: Issuer
    metadata: {name: acme}
    spec:
      acme:
        solvers:
        - http01: {ingress: {}}
        - selector: {dnsZones: [inner.example]}
          dns01: {webhook: {}}
        - selector: {dnsNames: [b.inner.example]}
          http01:
            gatewayHTTPRoute:
              podTemplate:
                spec:
                  resources: {limits: {memory: 128Mi}}
                  securityContext: {runAsUser: 7}
        - selector: {matchLabels: {edge: "true"}}
          http01: {ingress: {}}
  show: [spec.securityContext]
  want: |
    pod default/shop-acme-solver-2, 0 to 1
      regular acmesolver by cert-manager: requests.cpu=10m requests.memory=64Mi limits.cpu=100m limits.memory=128Mi
        field spec.acme.solvers[2].http01.gatewayHTTPRoute.podTemplate.spec.resources: in Issuer default/acme; shared by every Certificate that this solver serves
      spec.securityContext: {"runAsUser":7}
      assumption: cert-manager is taken to be version 1.21.1; state yours with --producer cert-manager=VERSION
    pod default/shop-acme-solver-3, 0 to 2
      regular acmesolver by cert-manager: requests.cpu=10m requests.memory=64Mi limits.cpu=100m limits.memory=64Mi
        field spec.acme.solvers[3].http01.ingress.podTemplate.spec.resources: in Issuer default/acme; shared by every Certificate that this solver serves
      spec.securityContext: {"runAsNonRoot":true,"seccompProfile":{"type":"RuntimeDefault"}}
      assumption: cert-manager is taken to be version 1.21.1; state yours with --producer cert-manager=VERSION

- name: flags outrank the configuration file
  objects: |
    apiVersion: cert-manager.io/v1
    kind: Certificate
    metadata: {name: shop}
    spec: {dnsNames: [shop.example], issuerRef: {name: acme}}
    ---
    apiVersion: cert-manager.io/v1
    kind: Issuer
    metadata: {name: acme}
    spec: {acme: {solvers: [{http01: {ingress: {}}}]}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: cert-manager, namespace: cert-manager}
    spec:
      template:
        spec:
          volumes: [{name: config, configMap: {name: settings}}]
          containers:
          - name: controller
            image: quay.io/jetstack/cert-manager-controller:v1.18.2
            args: [--config=/var/config/config.yaml, --acme-http01-solver-resource-limits-cpu=200m]
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings, namespace: cert-manager}
    data:
      config.yaml: |
        acmeHTTP01Config: {solverResourceLimitsCPU: "1", solverResourceRequestCPU: 20m, solverRunAsNonRoot: false}
  show: [spec.securityContext.runAsNonRoot]
  want: |
    pod default/shop-acme-solver, 0 to 1
      regular acmesolver by cert-manager: requests.cpu=20m requests.memory=64Mi limits.cpu=200m limits.memory=64Mi
        field spec.template.spec.containers[controller].args[1]: in Deployment cert-manager/cert-manager; with --acme-http01-solver-resource-limits-cpu, --acme-http01-solver-resource-limits-memory, --acme-http01-solver-resource-request-cpu, --acme-http01-solver-resource-request-memory; shared by every solver in the cluster
      spec.securityContext.runAsNonRoot: false
  fixes:
  - container: acmesolver
    resources: {requests: {cpu: 20m, memory: 64Mi}, limits: {cpu: 200m, memory: 128Mi}}
    want: |
      set spec.template.spec.containers[controller].args[2] in Deployment cert-manager/cert-manager: --acme-http01-solver-resource-limits-memory=128Mi

- name: an issuer without ACME makes no pod
  objects: |
    apiVersion: cert-manager.io/v1
    kind: Certificate
    metadata: {name: webhook}
    spec: {dnsNames: [webhook.default.svc], issuerRef: {name: own}}
    ---
    apiVersion: cert-manager.io/v1
    kind: Issuer
    metadata: {name: own}
    spec: {selfSigned: {}}
  want: "\n"

- name: a missing issuer is named
  objects: |
    apiVersion: cert-manager.io/v1
    kind: Certificate
    metadata: {name: shop}
    spec: {dnsNames: [shop.example], issuerRef: {kind: ClusterIssuer, name: acme}}
  want: |
    warning: ClusterIssuer acme is not among the inputs or rules, so any HTTP-01 solver pod for Certificate shop is not predicted
      add it to the rules
