apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {tier: gold, env: prod}}}
- {apiVersion: v1, kind: Namespace, metadata: {name: search, labels: {tier: silver}}}
- {apiVersion: v1, kind: Namespace, metadata: {name: prod-eu, labels: {env: prod}}}
- {apiVersion: v1, kind: Namespace, metadata: {name: ranged, labels: {tier: gold}}}
- {apiVersion: v1, kind: Namespace, metadata: {name: legacy}}
- {apiVersion: v1, kind: Namespace, metadata: {name: sandbox, labels: {admission.gatekeeper.sh/ignore: "yes"}}}
- {apiVersion: v1, kind: Namespace, metadata: {name: kube-system}}
- {apiVersion: v1, kind: Namespace, metadata: {name: kube-public}}
- {apiVersion: v1, kind: Namespace, metadata: {name: kyverno}}
- {apiVersion: v1, kind: Namespace, metadata: {name: gatekeeper-system}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: shop}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: search}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: prod-eu}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: ranged}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: legacy}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: sandbox}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: kube-system}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: kube-public}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: kyverno}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: gatekeeper-system}}
- apiVersion: v1
  kind: LimitRange
  metadata: {name: range, namespace: ranged}
  spec: {limits: [{type: Container, default: {memory: 256Mi}, defaultRequest: {cpu: 20m, memory: 64Mi}, max: {memory: 600Mi}}]}
