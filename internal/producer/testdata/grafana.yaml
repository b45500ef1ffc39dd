- name: an override merges by key, and an external Grafana has no pod
  objects: |
    apiVersion: grafana.integreatly.org/v1beta1
    kind: Grafana
    metadata: {name: main, labels: {dashboards: main}}
    spec:
      version: 12.1.0
      deployment:
        spec:
          replicas: 2
          template: {spec: {containers: [{name: grafana, resources: {limits: {cpu: "1"}}}, {name: proxy, image: proxy}]}}
    ---
    apiVersion: grafana.integreatly.org/v1beta1
    kind: Grafana
    metadata: {name: cloud}
    spec: {external: {url: "https://grafana.example"}}
  show: ["spec.containers[grafana].image", workload.metadata.labels]
  want: |
    pod default/main-deployment, 2 to 2
      surge: 25%
      regular grafana by grafana: requests.cpu=100m requests.memory=256Mi limits.cpu=1 limits.memory=1Gi
        field spec.deployment.spec.template.spec.containers[grafana].resources
      regular proxy
        field spec.deployment.spec.template.spec.containers[proxy].resources
      spec.containers[grafana].image: docker.io/grafana/grafana:12.1.0
      workload.metadata.labels: {"app.kubernetes.io/managed-by":"grafana-operator","dashboards":"main"}
      assumption: the Grafana operator is assumed to be version 5.24.0; state yours with --producer grafana=VERSION
