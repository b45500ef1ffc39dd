# The sidecar gets its limit only if "sizes" happens to run after it is added.
apiVersion: v1
kind: List
items:
- &policy
  apiVersion: kyverno.io/v1
  kind: ClusterPolicy
  metadata: {name: sidecar}
  spec:
    rules:
    - name: r
      match: &pods {any: [{resources: {kinds: [Pod]}}]}
      mutate: {patchStrategicMerge: {spec: {containers: [{name: proxy, image: "proxy:1"}]}}}
- <<: *policy
  metadata: {name: sizes}
  spec: {rules: [{name: r, match: *pods, mutate: {patchStrategicMerge: {spec: {containers: [{(name): "*", resources: {limits: {+(memory): 64Mi}}}]}}}}]}
- <<: *policy
  metadata: {name: required}
  spec: {rules: [{name: r, match: *pods, validate: {failureAction: Enforce, pattern: {spec: {containers: [{resources: {limits: {memory: "?*"}}}]}}}}]}
