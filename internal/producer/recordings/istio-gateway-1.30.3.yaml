---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: bare, namespace: shop}
spec:
  gatewayClassName: istio
  listeners:
  - {name: http, port: 80, protocol: HTTP}
---
apiVersion: v1
data: {deployment: '{spec: {replicas: 3, template: {spec: {containers: [{name: istio-proxy, resources: {requests: {cpu: 500m}, limits: {memory: 2Gi}}}]}}}}'}
kind: ConfigMap
metadata: {name: sized, namespace: shop}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  labels: {team: pay}
  name: sized
  namespace: shop
spec:
  gatewayClassName: istio
  infrastructure:
    parametersRef: {group: '', kind: ConfigMap, name: sized}
  listeners:
  - {name: http, port: 80, protocol: HTTP}
---
apiVersion: v1
data:
  deployment: |
    spec:
      template:
        spec:
          nodeSelector: {pool: data}
          tolerations: [{key: pool, operator: Equal, value: data, effect: NoSchedule}]
          securityContext: {fsGroup: 1337}
          containers: [{name: istio-proxy, securityContext: {runAsUser: 2000}}, {name: logs, image: "registry.example/logs:1"}]
kind: ConfigMap
metadata: {name: placed, namespace: shop}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  annotations: {sidecar.istio.io/proxyImage: 'registry.example/proxy:1'}
  name: placed
  namespace: shop
spec:
  gatewayClassName: istio
  infrastructure:
    labels: {tier: edge}
    parametersRef: {group: '', kind: ConfigMap, name: placed}
  listeners:
  - {name: http, port: 80, protocol: HTTP}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: waypoint, namespace: shop}
spec:
  gatewayClassName: istio-waypoint
  listeners:
  - {name: mesh, port: 15008, protocol: HBONE}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels: {gateway.istio.io/managed: istio.io-gateway-controller, gateway.networking.k8s.io/gateway-class-name: istio, gateway.networking.k8s.io/gateway-name: bare,
    istio.io/dataplane-mode: none}
  name: bare-istio
  namespace: shop
  ownerReferences:
  - {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, name: bare}
spec:
  template:
    metadata:
      labels: {gateway.istio.io/managed: istio.io-gateway-controller, gateway.networking.k8s.io/gateway-class-name: istio, gateway.networking.k8s.io/gateway-name: bare,
        istio.io/dataplane-mode: none, service.istio.io/canonical-name: bare-istio, service.istio.io/canonical-revision: latest, sidecar.istio.io/inject: 'false'}
    spec:
      containers:
      - image: registry.istio.io/release/proxyv2:1.30.3
        name: istio-proxy
        resources:
          limits: {cpu: 2000m, memory: 1024Mi}
          requests: {cpu: 100m, memory: 128Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsGroup: 1337
          runAsNonRoot: true
          runAsUser: 1337
      securityContext:
        sysctls:
        - {name: net.ipv4.ip_unprivileged_port_start, value: '0'}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels: {gateway.istio.io/managed: istio.io-gateway-controller, gateway.networking.k8s.io/gateway-class-name: istio, gateway.networking.k8s.io/gateway-name: sized,
    istio.io/dataplane-mode: none, team: pay}
  name: sized-istio
  namespace: shop
  ownerReferences:
  - {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, name: sized}
spec:
  replicas: 3
  template:
    metadata:
      labels: {gateway.istio.io/managed: istio.io-gateway-controller, gateway.networking.k8s.io/gateway-class-name: istio, gateway.networking.k8s.io/gateway-name: sized,
        istio.io/dataplane-mode: none, service.istio.io/canonical-name: sized-istio, service.istio.io/canonical-revision: latest, sidecar.istio.io/inject: 'false',
        team: pay}
    spec:
      containers:
      - image: registry.istio.io/release/proxyv2:1.30.3
        name: istio-proxy
        resources:
          limits: {cpu: 2000m, memory: 2Gi}
          requests: {cpu: 500m, memory: 128Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsGroup: 1337
          runAsNonRoot: true
          runAsUser: 1337
      securityContext:
        sysctls:
        - {name: net.ipv4.ip_unprivileged_port_start, value: '0'}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels: {gateway.istio.io/managed: istio.io-gateway-controller, gateway.networking.k8s.io/gateway-class-name: istio, gateway.networking.k8s.io/gateway-name: placed,
    istio.io/dataplane-mode: none, tier: edge}
  name: placed-istio
  namespace: shop
  ownerReferences:
  - {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, name: placed}
spec:
  template:
    metadata:
      labels: {gateway.istio.io/managed: istio.io-gateway-controller, gateway.networking.k8s.io/gateway-class-name: istio, gateway.networking.k8s.io/gateway-name: placed,
        istio.io/dataplane-mode: none, service.istio.io/canonical-name: placed-istio, service.istio.io/canonical-revision: latest, sidecar.istio.io/inject: 'false',
        tier: edge}
    spec:
      containers:
      - image: registry.example/proxy:1
        name: istio-proxy
        resources:
          limits: {cpu: 2000m, memory: 1024Mi}
          requests: {cpu: 100m, memory: 128Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsGroup: 1337
          runAsNonRoot: true
          runAsUser: 2000
      - {image: 'registry.example/logs:1', name: logs}
      nodeSelector: {pool: data}
      securityContext:
        fsGroup: 1337
        sysctls:
        - {name: net.ipv4.ip_unprivileged_port_start, value: '0'}
      tolerations:
      - {effect: NoSchedule, key: pool, operator: Equal, value: data}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels: {gateway.istio.io/managed: istio.io-mesh-controller, gateway.networking.k8s.io/gateway-class-name: istio-waypoint, gateway.networking.k8s.io/gateway-name: waypoint}
  name: waypoint
  namespace: shop
  ownerReferences:
  - {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, name: waypoint}
spec:
  template:
    metadata:
      labels: {gateway.istio.io/managed: istio.io-mesh-controller, gateway.networking.k8s.io/gateway-class-name: istio-waypoint, gateway.networking.k8s.io/gateway-name: waypoint,
        istio.io/dataplane-mode: none, service.istio.io/canonical-name: waypoint, service.istio.io/canonical-revision: latest, sidecar.istio.io/inject: 'false'}
    spec:
      containers:
      - image: registry.istio.io/release/proxyv2:1.30.3
        name: istio-proxy
        resources:
          limits: {cpu: '2', memory: 1Gi}
          requests: {cpu: 100m, memory: 128Mi}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsGroup: 1337
          runAsNonRoot: true
          runAsUser: 1337
