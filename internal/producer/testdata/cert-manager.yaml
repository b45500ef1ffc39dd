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
      assumption: cert-manager is assumed to be version 1.21.1; state yours with --producer cert-manager=VERSION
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
      assumption: cert-manager is assumed to be version 1.21.1; state yours with --producer cert-manager=VERSION
    pod default/shop-acme-solver-3, 0 to 2
      regular acmesolver by cert-manager: requests.cpu=10m requests.memory=64Mi limits.cpu=100m limits.memory=64Mi
        field spec.acme.solvers[3].http01.ingress.podTemplate.spec.resources: in Issuer default/acme; shared by every Certificate that this solver serves
      spec.securityContext: {"runAsNonRoot":true,"seccompProfile":{"type":"RuntimeDefault"}}
      assumption: cert-manager is assumed to be version 1.21.1; state yours with --producer cert-manager=VERSION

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

- name: an annotated Ingress or Gateway stands for a Certificate for each Secret
  versions: {cert-manager: 1.21.1}
  objects: |
    apiVersion: cert-manager.io/v1
    kind: ClusterIssuer
    metadata: {name: acme}
    spec: {acme: {solvers: [{http01: {ingress: {}}}]}}
    ---
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: shop, annotations: {cert-manager.io/cluster-issuer: acme, cert-manager.io/alt-names: b.example}}
    spec: {tls: [{hosts: [a.example], secretName: shop-tls}, {hosts: [c.example]}, {secretName: no-hosts}, {hosts: [d.example], secretName: own}]}
    ---
    apiVersion: cert-manager.io/v1
    kind: Certificate
    metadata: {name: own}
    spec: {dnsNames: ["*.example"], issuerRef: {kind: ClusterIssuer, name: acme}}
    ---
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: plain}
    spec: {tls: [{hosts: [e.example], secretName: plain}]}
    ---
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: old, annotations: {kubernetes.io/tls-acme: "true"}}
    spec: {tls: [{hosts: [f.example], secretName: old}]}
    ---
    apiVersion: gateway.networking.k8s.io/v1
    kind: Gateway
    metadata: {name: edge, annotations: {cert-manager.io/cluster-issuer: acme, cert-manager.io/ignore-tls-listeners: "x, ignored"}}
    spec:
      listeners:
      - {name: a, protocol: HTTPS, hostname: g.example, tls: {certificateRefs: [{name: edge}, {name: far, namespace: other}]}}
      - {name: ignored, protocol: HTTPS, hostname: h.example, tls: {certificateRefs: [{name: edge}]}}
      - {name: through, protocol: TLS, hostname: i.example, tls: {mode: Passthrough, certificateRefs: [{name: edge}]}}
  want: |
    pod default/shop-tls-acme-solver, 0 to 2
      regular acmesolver by cert-manager: requests.cpu=10m requests.memory=64Mi limits.cpu=100m limits.memory=64Mi
        field spec.acme.solvers[0].http01.ingress.podTemplate.spec.resources: in ClusterIssuer acme; shared by every Certificate that this solver serves
    pod default/edge-acme-solver, 0 to 1
      regular acmesolver by cert-manager: requests.cpu=10m requests.memory=64Mi limits.cpu=100m limits.memory=64Mi
        field spec.acme.solvers[0].http01.ingress.podTemplate.spec.resources: in ClusterIssuer acme; shared by every Certificate that this solver serves
    warning: cert-manager's default issuer is not known, so any HTTP-01 solver pod for Certificate old is not predicted
      add cert-manager's Deployment and that issuer to the rules

- name: tls-acme asks for the default issuer
  objects: |
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: old, annotations: {kubernetes.io/tls-acme: "true"}}
    spec: {tls: [{hosts: [f.example], secretName: old}]}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: cert-manager}
    spec:
      template:
        spec:
          containers:
          - {name: controller, image: "cert-manager-controller:v1.21.1", args: [--default-issuer-name=acme, --default-issuer-kind=ClusterIssuer]}
  want: |
    warning: ClusterIssuer acme is not among the inputs or rules, so any HTTP-01 solver pod for Certificate old is not predicted
      add it to the rules
