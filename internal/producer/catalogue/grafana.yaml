apiVersion: podtailor.dev/v1alpha1
kind: PodProducer
metadata:
  name: grafana
spec:
  title: the Grafana operator
  owners:
  - {group: grafana.integreatly.org, kind: Grafana}
  evidence:
    repository: github.com/grafana/grafana-operator
    files:
    - controllers/reconcilers/grafana/deployment_reconciler.go
    read: [5.24.0]
    confirmed: [5.24.0]
    limits:
    - On OpenShift the operator leaves out the user and group, which are predicted all the same. The default image is that of 5.24.0.
  version:
    assume: 5.24.0
  operator:
    images: [grafana/grafana-operator]
  reads:
    env: [RELATED_IMAGE_GRAFANA]
  types:
  - {path: spec.deployment.spec.template, type: PodTemplateSpec}
  - {path: spec.deployment.spec.replicas, type: Integer}
  - {path: spec.version, type: Text}

  variables:
    name: ${object.metadata.name}
    spec: ${object.?spec.orValue({})}
    deployment: ${spec.?deployment.?spec.orValue({})}
    at: spec.deployment.spec.template.spec
    given: ${deployment.?template.?spec.orValue({})}
    own: ${given.?containers.orValue([]).filter(c, c.?name.orValue('') == 'grafana').first().orValue({})}
    names: ${given.?containers.orValue([]).filter(c, has(c.name)).map(c, c.name)}
    release: ${optional.ofNonZeroValue(spec.?version.orValue('')).or(operator.env.transformMap(key, image, image.contains('@sha256'), image).?RELATED_IMAGE_GRAFANA).orValue('13.0.1')}
    disabled: ${spec.?disableDefaultSecurityContext.orValue('')}

  pods:
  - name: ${name}-deployment
    when: "!has(spec.external)"
    via: Deployment
    workload:
    - metadata: {labels: {app.kubernetes.io/managed-by: grafana-operator}, annotations: {}}
    - metadata: ${pick(spec.?deployment.?metadata.orValue({}), ['labels', 'annotations'])}
      spec: ${pick(deployment, ['strategy', 'minReadySeconds', 'revisionHistoryLimit'])}
    - metadata: {labels: "${object.metadata.?labels}"}
    count:
      min: ${deployment.?replicas.orValue(1)}
      max: ${deployment.?replicas.orValue(1)}
      surge: "${deployment.?strategy.?type.orValue('') == 'Recreate' ? dyn(0) : deployment.?strategy.?rollingUpdate.?maxSurge.orValue('25%')}"
    template:
      metadata: {labels: {app: "${name}"}}
      spec:
        serviceAccountName: ${name}-sa
        securityContext: {$if: "!(disabled in ['Pod', 'All'])", seccompProfile: {type: RuntimeDefault}}
        # The operator's merge keeps the order of the resource's containers, so these stand before grafana.
        containers: "${names.transformList(i, n, !('grafana' in names.slice(0, i + 1)), {'name': n})}"
        volumes:
        - {name: "${name}-ini", configMap: {name: "${name}-ini"}}
        - "${['grafana-logs', 'grafana-data'].filter(n, !given.?volumes.orValue([]).exists(v, v.?name.orValue('') == n)).map(n, {'name': dyn(n), 'emptyDir': dyn({})})}"
    volumeClaimTemplates:
    - {$if: has(spec.persistentVolumeClaim), metadata: {name: pvc}, spec: "${spec.persistentVolumeClaim.?spec}"}
    containers:
    - name: grafana
      add:
        image: "${release.matches('[:/@]') ? release : 'docker.io/grafana/grafana:' + release}"
        imagePullPolicy: IfNotPresent
        ports: [{name: grafana-http, containerPort: 3000}]
        readinessProbe: {$if: "!has(own.readinessProbe)", httpGet: {path: /api/health, port: 3000}, timeoutSeconds: 3}
        securityContext:
          $if: "!(disabled in ['Container', 'All'])"
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
          privileged: false
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          runAsUser: 10001
          runAsGroup: 10001
      resources:
      - value: {requests: {cpu: 100m, memory: 256Mi}, limits: {memory: 1Gi}}
      - path: ${at}.containers[grafana].resources
      settings: [{under: "${at}.containers[grafana]", merge: key}]
    - forEach: "['initContainers', 'containers'].map(key, given[?key].orValue([]).filter(c, c.?name.orValue('grafana') != 'grafana').map(c, [key, c.name])).flatten()"
      name: ${each[1]}
      resources: [{path: '${at}.${each[0]}[name="${each[1]}"].resources'}]
      settings: [{under: '${at}.${each[0]}[name="${each[1]}"]'}]
    patch:
      metadata: ${pick(deployment.?template.?metadata.orValue({}), ['labels', 'annotations'])}
      spec: ${given}
    settings:
    - {fields: [tolerations, nodeSelector, affinity, imagePullSecrets], under: "${at}"}
    - {field: securityContext, under: "${at}", merge: key}
    - {fields: [labels, annotations], under: spec.deployment.spec.template.metadata}
    approximate: ["spec.containers[grafana].env", "spec.containers[grafana].volumeMounts"]
