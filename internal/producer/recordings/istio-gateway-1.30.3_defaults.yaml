---
apiVersion: v1
data: {values: '{"global": {"hub": "hub.example", "tag": "9", "variant": "distroless", "priorityClassName": "high", "imagePullSecrets": ["pull"], "logging":
    {"level": "info"}, "sds": {"token": {"aud": "a"}}, "multiCluster": {}, "proxy": {"image": "proxyv2", "resources": {"requests": {"cpu": "7m"}}}, "waypoint":
    {"resources": {"limits": {"cpu": "3"}}, "nodeSelector": {"a": "b"}, "tolerations": [{"key": "k", "operator": "Exists"}]}}, "gateways": {"seccompProfile":
    {"type": "RuntimeDefault"}}}'}
kind: ConfigMap
metadata: {name: istio-sidecar-injector, namespace: istio-system}
---
apiVersion: v1
data: {deployment: '{spec: {replicas: 2, template: {spec: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms:
    [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}, containers: [{name: istio-proxy, resources: {limits: {memory: 2Gi, cpu: ''1''}}}]}}}}'}
kind: ConfigMap
metadata:
  labels: {gateway.istio.io/defaults-for-class: istio}
  name: class
  namespace: istio-system
---
apiVersion: v1
data: {deployment: '{spec: {template: {spec: {containers: [{name: istio-proxy, image: ''own:1'', resources: {limits: {cpu: null}}}]}}}}'}
kind: ConfigMap
metadata: {name: own, namespace: shop}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  annotations: {gateway.istio.io/name-override: other}
  name: a
  namespace: shop
spec:
  gatewayClassName: istio
  listeners:
  - {name: http, port: 80, protocol: HTTP}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: b, namespace: shop}
spec:
  gatewayClassName: istio
  infrastructure:
    parametersRef: {group: '', kind: ConfigMap, name: own}
  listeners:
  - {name: http, port: 80, protocol: HTTP}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: c, namespace: shop}
spec:
  gatewayClassName: istio-waypoint
  listeners:
  - {name: mesh, port: 15008, protocol: HBONE}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: d, namespace: shop}
spec:
  gatewayClassName: istio-waypoint
  infrastructure:
    annotations: {sidecar.istio.io/proxyImage: 'infra.example/p:1'}
  listeners:
  - {name: mesh, port: 15008, protocol: HBONE}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels: {gateway.istio.io/managed: istio.io-gateway-controller, gateway.networking.k8s.io/gateway-class-name: istio, gateway.networking.k8s.io/gateway-name: a,
    istio.io/dataplane-mode: none}
  name: other
  namespace: shop
  ownerReferences:
  - {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, name: a}
spec:
  replicas: 2
  template:
    metadata:
      labels: {gateway.istio.io/managed: istio.io-gateway-controller, gateway.networking.k8s.io/gateway-class-name: istio, gateway.networking.k8s.io/gateway-name: a,
        istio.io/dataplane-mode: none, service.istio.io/canonical-name: other, service.istio.io/canonical-revision: latest, sidecar.istio.io/inject: 'false'}
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: zone
                operator: In
                values: [a]
      containers:
      - image: hub.example/proxyv2:9-distroless
        name: istio-proxy
        resources:
          limits: {cpu: '1', memory: 2Gi}
          requests: {cpu: 7m}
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
        seccompProfile: {type: RuntimeDefault}
        sysctls:
        - {name: net.ipv4.ip_unprivileged_port_start, value: '0'}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels: {gateway.istio.io/managed: istio.io-gateway-controller, gateway.networking.k8s.io/gateway-class-name: istio, gateway.networking.k8s.io/gateway-name: b,
    istio.io/dataplane-mode: none}
  name: b-istio
  namespace: shop
  ownerReferences:
  - {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, name: b}
spec:
  replicas: 2
  template:
    metadata:
      labels: {gateway.istio.io/managed: istio.io-gateway-controller, gateway.networking.k8s.io/gateway-class-name: istio, gateway.networking.k8s.io/gateway-name: b,
        istio.io/dataplane-mode: none, service.istio.io/canonical-name: b-istio, service.istio.io/canonical-revision: latest, sidecar.istio.io/inject: 'false'}
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - key: zone
                operator: In
                values: [a]
      containers:
      - image: own:1
        name: istio-proxy
        resources:
          limits: {memory: 2Gi}
          requests: {cpu: 7m}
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
        seccompProfile: {type: RuntimeDefault}
        sysctls:
        - {name: net.ipv4.ip_unprivileged_port_start, value: '0'}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels: {gateway.istio.io/managed: istio.io-mesh-controller, gateway.networking.k8s.io/gateway-class-name: istio-waypoint, gateway.networking.k8s.io/gateway-name: c}
  name: c
  namespace: shop
  ownerReferences:
  - {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, name: c}
spec:
  template:
    metadata:
      labels: {gateway.istio.io/managed: istio.io-mesh-controller, gateway.networking.k8s.io/gateway-class-name: istio-waypoint, gateway.networking.k8s.io/gateway-name: c,
        istio.io/dataplane-mode: none, service.istio.io/canonical-name: c, service.istio.io/canonical-revision: latest, sidecar.istio.io/inject: 'false'}
    spec:
      containers:
      - image: hub.example/proxyv2:9-distroless
        name: istio-proxy
        resources:
          limits: {cpu: '3'}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsGroup: 1337
          runAsNonRoot: true
          runAsUser: 1337
          seccompProfile: {type: RuntimeDefault}
      nodeSelector: {a: b}
      tolerations:
      - {key: k, operator: Exists}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels: {gateway.istio.io/managed: istio.io-mesh-controller, gateway.networking.k8s.io/gateway-class-name: istio-waypoint, gateway.networking.k8s.io/gateway-name: d}
  name: d
  namespace: shop
  ownerReferences:
  - {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, name: d}
spec:
  template:
    metadata:
      labels: {gateway.istio.io/managed: istio.io-mesh-controller, gateway.networking.k8s.io/gateway-class-name: istio-waypoint, gateway.networking.k8s.io/gateway-name: d,
        istio.io/dataplane-mode: none, service.istio.io/canonical-name: d, service.istio.io/canonical-revision: latest, sidecar.istio.io/inject: 'false'}
    spec:
      containers:
      - image: hub.example/proxyv2:9-distroless
        name: istio-proxy
        resources:
          limits: {cpu: '3'}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          privileged: false
          readOnlyRootFilesystem: true
          runAsGroup: 1337
          runAsNonRoot: true
          runAsUser: 1337
          seccompProfile: {type: RuntimeDefault}
      nodeSelector: {a: b}
      tolerations:
      - {key: k, operator: Exists}
