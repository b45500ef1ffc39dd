- name: a gateway with an overlay, a waypoint, and one that the user deploys
  objects: |
    apiVersion: gateway.networking.k8s.io/v1
    kind: Gateway
    metadata: {name: public, namespace: shop, labels: {team: pay}}
    spec: {gatewayClassName: istio, infrastructure: {parametersRef: {group: "", kind: ConfigMap, name: options}}}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: options, namespace: shop}
    data:
      deployment: |
        spec:
          replicas: 3
          template: {spec: {containers: [{name: istio-proxy, resources: {requests: {cpu: 250m}}}]}}
    ---
    apiVersion: gateway.networking.k8s.io/v1
    kind: Gateway
    metadata: {name: waypoint, namespace: shop}
    spec: {gatewayClassName: istio-waypoint}
    ---
    apiVersion: gateway.networking.k8s.io/v1
    kind: Gateway
    metadata: {name: manual, namespace: shop}
    spec: {gatewayClassName: istio, addresses: [{type: Hostname, value: ingress.istio-system.svc}]}
  show: [workload.metadata.labels, spec.securityContext]
  want: |
    pod shop/public-istio, 3 to 3
      surge: 25%
      regular istio-proxy by istio-gateway: requests.cpu=250m requests.memory=128Mi limits.cpu=2 limits.memory=1Gi
        field data.deployment: in ConfigMap shop/options
      workload.metadata.labels: {"gateway.istio.io/managed":"istio.io-gateway-controller","gateway.networking.k8s.io/gateway-name":"public","team":"pay"}
      spec.securityContext: {"sysctls":[{"name":"net.ipv4.ip_unprivileged_port_start","value":"0"}]}
      assumption: Istio's gateway controller is assumed to be version 1.30.3; state yours with --producer istio-gateway=VERSION
      assumption: Istio is assumed to have its default values; add the ConfigMap istio-sidecar-injector to the rules
    pod shop/waypoint, 1 to 1
      surge: 25%
      regular istio-proxy by istio-gateway: requests.cpu=100m requests.memory=128Mi limits.cpu=2 limits.memory=1Gi
        none: it is set under deployment in a ConfigMap that spec.infrastructure.parametersRef names
      workload.metadata.labels: {"gateway.istio.io/managed":"istio.io-mesh-controller","gateway.networking.k8s.io/gateway-name":"waypoint"}
      assumption: Istio's gateway controller is assumed to be version 1.30.3; state yours with --producer istio-gateway=VERSION
      assumption: Istio is assumed to have its default values; add the ConfigMap istio-sidecar-injector to the rules

- name: a null removes a limit, and is not followed elsewhere
  versions: {istio-gateway: 1.30.3}
  objects: |
    apiVersion: gateway.networking.k8s.io/v1
    kind: Gateway
    metadata: {name: edge}
    spec: {gatewayClassName: istio, infrastructure: {parametersRef: {kind: ConfigMap, name: edge}}}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: edge}
    data:
      deployment: "{spec: {template: {spec: {securityContext: null, containers: [{name: istio-proxy, resources: {limits: {cpu: null}}}]}}}}"
  want: |
    pod default/edge-istio, 1 to 1
      surge: 25%
      regular istio-proxy by istio-gateway: requests.cpu=100m requests.memory=128Mi limits.memory=1Gi
        field data.deployment: in ConfigMap default/edge
      undecided: a ConfigMap of Gateway edge removes or replaces a field of the Deployment, which podtailor follows only for requests and limits
      assumption: Istio is assumed to have its default values; add the ConfigMap istio-sidecar-injector to the rules
  fixes:
  - pod: edge-istio
    container: istio-proxy
    resources: {requests: {cpu: 100m}, limits: {memory: 1Gi}}
    want: |
      set data.deployment in ConfigMap default/edge: spec:
        template:
          spec:
            containers:
            - name: istio-proxy
              resources:
                limits:
                  cpu: null
                requests:
                  memory: null
            securityContext: null
