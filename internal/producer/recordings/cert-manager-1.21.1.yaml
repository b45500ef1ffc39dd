---
apiVersion: cert-manager.io/v1
kind: ClusterIssuer
metadata: {name: bare}
spec:
  acme:
    privateKeySecretRef: {name: key}
    server: https://acme.example
    solvers:
    - http01:
        ingress: {}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: chosen, namespace: cert-manager}
spec:
  acme:
    privateKeySecretRef: {name: key}
    server: https://acme.example
    solvers:
    - http01:
        ingress:
          podTemplate:
            spec:
              resources:
                limits: {memory: 128Mi}
                requests: {cpu: 30m}
    - dns01:
        webhook: {groupName: dns.example, solverName: dns}
      selector:
        dnsZones: [inner.example]
    - http01:
        gatewayHTTPRoute:
          parentRefs:
          - {name: edge}
          podTemplate:
            spec:
              nodeSelector: {edge: 'yes'}
      selector:
        dnsNames: [www.inner.example]
    - http01:
        ingress:
          podTemplate:
            metadata:
              labels: {team: pay}
            spec:
              affinity:
                nodeAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    nodeSelectorTerms:
                    - matchExpressions:
                      - key: tier
                        operator: In
                        values: [gold]
              nodeSelector: {disk: ssd}
              priorityClassName: urgent
              securityContext: {runAsUser: 1234}
              tolerations:
              - {effect: NoSchedule, key: pool, operator: Equal, value: data}
      selector:
        matchLabels: {tier: gold}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations: {cert-manager.io/issuer: chosen}
  labels: {tier: gold}
  name: placed
  namespace: cert-manager
spec:
  rules:
  - {host: pay.example}
  tls:
  - hosts: [pay.example]
    secretName: placed
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: bare, namespace: cert-manager}
spec:
  dnsNames: [shop.example]
  issuerRef: {kind: ClusterIssuer, name: bare}
  secretName: bare
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  labels: {tier: gold}
  name: placed
  namespace: cert-manager
  ownerReferences:
  - {apiVersion: networking.k8s.io/v1, kind: Ingress, name: placed}
spec:
  dnsNames: [pay.example]
  issuerRef: {kind: Issuer, name: chosen}
  secretName: placed
  usages: [digital signature, key encipherment]
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: sized, namespace: cert-manager}
spec:
  dnsNames: [shop.example, '*.inner.example', api.inner.example, www.inner.example]
  issuerRef: {name: chosen}
  secretName: sized
---
apiVersion: cert-manager.io/v1
kind: CertificateRequest
metadata:
  name: bare-1
  namespace: cert-manager
  ownerReferences:
  - {apiVersion: cert-manager.io/v1, kind: Certificate, name: bare}
---
apiVersion: cert-manager.io/v1
kind: CertificateRequest
metadata:
  name: placed-1
  namespace: cert-manager
  ownerReferences:
  - {apiVersion: cert-manager.io/v1, kind: Certificate, name: placed}
---
apiVersion: cert-manager.io/v1
kind: CertificateRequest
metadata:
  name: sized-1
  namespace: cert-manager
  ownerReferences:
  - {apiVersion: cert-manager.io/v1, kind: Certificate, name: sized}
---
apiVersion: acme.cert-manager.io/v1
kind: Order
metadata:
  name: bare-1-2411585422
  namespace: cert-manager
  ownerReferences:
  - {apiVersion: cert-manager.io/v1, kind: CertificateRequest, name: bare-1}
---
apiVersion: acme.cert-manager.io/v1
kind: Order
metadata:
  name: placed-1-1428508648
  namespace: cert-manager
  ownerReferences:
  - {apiVersion: cert-manager.io/v1, kind: CertificateRequest, name: placed-1}
---
apiVersion: acme.cert-manager.io/v1
kind: Order
metadata:
  name: sized-1-4229140162
  namespace: cert-manager
  ownerReferences:
  - {apiVersion: cert-manager.io/v1, kind: CertificateRequest, name: sized-1}
---
apiVersion: acme.cert-manager.io/v1
kind: Challenge
metadata:
  name: bare-1-2411585422-1505124774
  namespace: cert-manager
  ownerReferences:
  - {apiVersion: acme.cert-manager.io/v1, kind: Order, name: bare-1-2411585422}
---
apiVersion: acme.cert-manager.io/v1
kind: Challenge
metadata:
  name: placed-1-1428508648-3263814121
  namespace: cert-manager
  ownerReferences:
  - {apiVersion: acme.cert-manager.io/v1, kind: Order, name: placed-1-1428508648}
---
apiVersion: acme.cert-manager.io/v1
kind: Challenge
metadata:
  name: sized-1-4229140162-1805716490
  namespace: cert-manager
  ownerReferences:
  - {apiVersion: acme.cert-manager.io/v1, kind: Order, name: sized-1-4229140162}
---
apiVersion: acme.cert-manager.io/v1
kind: Challenge
metadata:
  name: sized-1-4229140162-1918293401
  namespace: cert-manager
  ownerReferences:
  - {apiVersion: acme.cert-manager.io/v1, kind: Order, name: sized-1-4229140162}
---
apiVersion: acme.cert-manager.io/v1
kind: Challenge
metadata:
  name: sized-1-4229140162-3682910926
  namespace: cert-manager
  ownerReferences:
  - {apiVersion: acme.cert-manager.io/v1, kind: Order, name: sized-1-4229140162}
---
apiVersion: acme.cert-manager.io/v1
kind: Challenge
metadata:
  name: sized-1-4229140162-448227087
  namespace: cert-manager
  ownerReferences:
  - {apiVersion: acme.cert-manager.io/v1, kind: Order, name: sized-1-4229140162}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {acme.cert-manager.io/http-domain: '1027147466', acme.cert-manager.io/http-token: '7667829', acme.cert-manager.io/http01-solver: 'true'}
  name: cm-acme-http-solver-8cfdd
  namespace: cert-manager
  ownerReferences:
  - {apiVersion: acme.cert-manager.io/v1, kind: Challenge, name: sized-1-4229140162-3682910926}
spec:
  containers:
  - image: quay.io/jetstack/cert-manager-acmesolver:v1.21.1
    name: acmesolver
    resources:
      limits: {cpu: 100m, memory: 64Mi}
      requests: {cpu: 10m, memory: 64Mi}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
      readOnlyRootFilesystem: true
  nodeSelector: {edge: 'yes', kubernetes.io/os: linux}
  securityContext:
    runAsNonRoot: true
    seccompProfile: {type: RuntimeDefault}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {acme.cert-manager.io/http-domain: '525796565', acme.cert-manager.io/http-token: '7667829', acme.cert-manager.io/http01-solver: 'true'}
  name: cm-acme-http-solver-9km86
  namespace: cert-manager
  ownerReferences:
  - {apiVersion: acme.cert-manager.io/v1, kind: Challenge, name: sized-1-4229140162-1918293401}
spec:
  containers:
  - image: quay.io/jetstack/cert-manager-acmesolver:v1.21.1
    name: acmesolver
    resources:
      limits: {cpu: 100m, memory: 128Mi}
      requests: {cpu: 30m, memory: 64Mi}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
      readOnlyRootFilesystem: true
  nodeSelector: {kubernetes.io/os: linux}
  securityContext:
    runAsNonRoot: true
    seccompProfile: {type: RuntimeDefault}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {acme.cert-manager.io/http-domain: '437191781', acme.cert-manager.io/http-token: '7667829', acme.cert-manager.io/http01-solver: 'true', team: pay}
  name: cm-acme-http-solver-hs5wx
  namespace: cert-manager
  ownerReferences:
  - {apiVersion: acme.cert-manager.io/v1, kind: Challenge, name: placed-1-1428508648-3263814121}
spec:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - key: tier
            operator: In
            values: [gold]
  containers:
  - image: quay.io/jetstack/cert-manager-acmesolver:v1.21.1
    name: acmesolver
    resources:
      limits: {cpu: 100m, memory: 64Mi}
      requests: {cpu: 10m, memory: 64Mi}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
      readOnlyRootFilesystem: true
  nodeSelector: {disk: ssd, kubernetes.io/os: linux}
  priorityClassName: urgent
  securityContext: {runAsUser: 1234}
  tolerations:
  - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: v1
kind: Pod
metadata:
  labels: {acme.cert-manager.io/http-domain: '525796565', acme.cert-manager.io/http-token: '7667829', acme.cert-manager.io/http01-solver: 'true'}
  name: cm-acme-http-solver-kbkm8
  namespace: cert-manager
  ownerReferences:
  - {apiVersion: acme.cert-manager.io/v1, kind: Challenge, name: bare-1-2411585422-1505124774}
spec:
  containers:
  - image: quay.io/jetstack/cert-manager-acmesolver:v1.21.1
    name: acmesolver
    resources:
      limits: {cpu: 100m, memory: 64Mi}
      requests: {cpu: 10m, memory: 64Mi}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop: [ALL]
      readOnlyRootFilesystem: true
  nodeSelector: {kubernetes.io/os: linux}
  securityContext:
    runAsNonRoot: true
    seccompProfile: {type: RuntimeDefault}
