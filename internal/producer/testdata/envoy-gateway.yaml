- name: a class without an EnvoyProxy
  objects: |
    apiVersion: gateway.networking.k8s.io/v1
    kind: GatewayClass
    metadata: {name: eg}
    spec: {controllerName: gateway.envoyproxy.io/gatewayclass-controller}
    ---
    apiVersion: gateway.networking.k8s.io/v1
    kind: Gateway
    metadata: {name: public, namespace: shop}
    spec: {gatewayClassName: eg}
    ---
    apiVersion: gateway.networking.k8s.io/v1
    kind: Gateway
    metadata: {name: of-another-class, namespace: shop}
    spec: {gatewayClassName: cilium}
  show: [workload.metadata.labels]
  want: |
    pod envoy-gateway-system/envoy-shop-public, 1 to 1
      surge: 25%
      regular envoy by envoy-gateway: requests.cpu=100m requests.memory=512Mi
        none: it is set in an EnvoyProxy that the Gateway or its class refers to
      regular shutdown-manager by envoy-gateway: requests.cpu=10m requests.memory=32Mi
        none: it is set in an EnvoyProxy that the Gateway or its class refers to
      workload.metadata.labels: {"app.kubernetes.io/component":"proxy","app.kubernetes.io/managed-by":"envoy-gateway","app.kubernetes.io/name":"envoy","gateway.envoyproxy.io/owning-gateway-name":"public","gateway.envoyproxy.io/owning-gateway-namespace":"shop"}
      assumption: Envoy Gateway is assumed to be version 1.9.0; state yours with --producer envoy-gateway=VERSION
      assumption: Envoy Gateway is assumed to run in namespace envoy-gateway-system, where it puts the proxies; add its Deployment to the rules

- name: an EnvoyProxy replaces the resources, and its patch reaches the shutdown manager
  objects: |
    apiVersion: gateway.networking.k8s.io/v1
    kind: Gateway
    metadata: {name: public, namespace: shop}
    spec:
      gatewayClassName: eg
      infrastructure: {parametersRef: {group: gateway.envoyproxy.io, kind: EnvoyProxy, name: sized}}
    ---
    apiVersion: gateway.envoyproxy.io/v1alpha1
    kind: EnvoyProxy
    metadata: {name: sized, namespace: shop}
    spec:
      provider:
        type: Kubernetes
        kubernetes:
          envoyHpa: {minReplicas: 2, maxReplicas: 6}
          envoyDeployment:
            container: {resources: {limits: {memory: 1Gi}}}
            patch: {value: {spec: {template: {spec: {containers: [{name: shutdown-manager, resources: {limits: {memory: 64Mi}}}]}}}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: envoy-gateway, namespace: network}
    spec: {template: {spec: {containers: [{name: envoy-gateway, image: "docker.io/envoyproxy/gateway:v1.9.0"}]}}}
  want: |
    pod network/envoy-shop-public, 2 to 6
      surge: 25%
      regular envoy by envoy-gateway: limits.memory=1Gi
        field spec.provider.kubernetes.envoyDeployment.container.resources: in EnvoyProxy shop/sized
      regular shutdown-manager by envoy-gateway: requests.cpu=10m requests.memory=32Mi limits.memory=64Mi
        field spec.provider.kubernetes.envoyDeployment.patch.value.spec.template.spec.containers[shutdown-manager].resources: in EnvoyProxy shop/sized

- name: a missing EnvoyProxy
  objects: |
    apiVersion: gateway.networking.k8s.io/v1
    kind: Gateway
    metadata: {name: public}
    spec: {gatewayClassName: eg, infrastructure: {parametersRef: {kind: EnvoyProxy, name: absent}}}
  want: |
    pod envoy-gateway-system/envoy-default-public, 1 to 1
      surge: 25%
      regular envoy by envoy-gateway: requests.cpu=100m requests.memory=512Mi
        none: it is set in an EnvoyProxy that the Gateway or its class refers to
      regular shutdown-manager by envoy-gateway: requests.cpu=10m requests.memory=32Mi
        none: it is set in an EnvoyProxy that the Gateway or its class refers to
      undecided: the pods of Gateway public follow EnvoyProxy absent, which is not among the inputs or rules
        add it
      assumption: Envoy Gateway is assumed to be version 1.9.0; state yours with --producer envoy-gateway=VERSION
      assumption: Envoy Gateway is assumed to run in namespace envoy-gateway-system, where it puts the proxies; add its Deployment to the rules
