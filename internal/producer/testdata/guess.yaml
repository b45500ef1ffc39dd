- name: a whole template is checked
  objects: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: w}
    spec:
      replicas: 3
      template:
        metadata: {labels: {app: w}}
        spec:
          containers: [{name: app, image: "app:1"}]
  show:
  - metadata.labels
  want: |
    pod default/w, 3 to 3
      regular app
        field spec.template.spec.containers[app].resources
      metadata.labels: {"app":"w"}
      assumption: this pod is a guess: no producer knows Widget.example.com, so its template at spec.template is checked as it stands
  fixes:
  - container: app
    resources: {limits: {memory: 64Mi}}
    want: |
      set spec.template.spec.containers[app].resources.limits.memory: 64Mi

- name: a template without an image is left to its operator
  objects: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: w}
    spec:
      template:
        spec:
          containers: [{name: app, resources: {requests: {cpu: 1}}}]
  want: ""

- name: several templates
  objects: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: w}
    spec:
      groups:
      - name: small
        podSpec: {containers: [{image: "app:1"}]}
      headTemplate:
        spec: {containers: [{name: head, image: "app:1"}]}
      worker:
        template: {spec: {containers: [{name: worker}]}}
  want: |
    pod default/w-small, 1 to 1
      regular container-1
      assumption: this pod is a guess: no producer knows Widget.example.com, so its template at spec.groups[small].podSpec is checked as it stands
      assumption: the pod template at spec.worker.template is left for its operator to complete, and is not checked
    pod default/w-head, 1 to 1
      regular head
        field spec.headTemplate.spec.containers[head].resources
      assumption: this pod is a guess: no producer knows Widget.example.com, so its template at spec.headTemplate is checked as it stands
      assumption: the pod template at spec.worker.template is left for its operator to complete, and is not checked

- name: an operator's own fields and volumes
  objects: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: w}
    spec:
      template:
        spec:
          size: large
          containers: [{name: app, image: "app:1", volumeMounts: [{name: data, mountPath: /data}]}]
  show:
  - spec.volumes
  want: |
    pod default/w, 1 to 1
      regular app
        field spec.template.spec.containers[app].resources
      spec.volumes: [{"name":"data","persistentVolumeClaim":{"claimName":"data"}}]
      assumption: this pod is a guess: no producer knows Widget.example.com, so its template at spec.template is checked as it stands

- name: a mistyped quantity is reported
  objects: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: w}
    spec:
      template:
        spec:
          containers: [{name: app, image: "app:1", resources: {limits: {memory: 2gb}}}]
  want: |
    pod default/w, 1 to 1
      regular app
        field spec.template.spec.containers[app].resources
      error: the pod's spec.containers[0].resources.limits.memory is invalid: "2gb" is not a quantity (did you mean 2G or 2Gi?)
      assumption: this pod is a guess: no producer knows Widget.example.com, so its template at spec.template is checked as it stands

- name: a placeholder is not
  objects: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: w}
    spec:
      template:
        spec:
          containers: [{name: app, image: "app:1", resources: {limits: {memory: "{{ size }}"}}}]
  want: ""

- name: extra sidecars and chart values are no pods
  objects: |
    apiVersion: example.com/v1
    kind: Widget
    metadata: {name: w}
    spec:
      containers: [{name: side, image: "side:1"}]
      values:
        template:
          metadata: {labels: {app: w}}
          spec:
            containers: [{name: app, image: "app:1"}]
  want: ""

- name: a kind that makes no pods
  objects: |
    apiVersion: argoproj.io/v1
    kind: WorkflowTemplate
    metadata: {name: w}
    spec:
      template:
        metadata: {labels: {app: w}}
        spec:
          containers: [{name: app, image: "app:1"}]
  want: ""
