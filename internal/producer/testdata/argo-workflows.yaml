- name: templates of every kind, with the defaults of the controller
  objects: |
    apiVersion: argoproj.io/v1alpha1
    kind: Workflow
    metadata: {name: etl}
    spec:
      nodeSelector: {pool: batch}
      templates:
      - name: main
        steps: [[{name: a, template: load}], [{name: b, templateRef: {name: shared, template: notify}}]]
      - name: load
        script: {image: "python:{{workflow.parameters.tag}}", resources: {limits: {memory: 1Gi}}}
        sidecars: [{name: proxy, image: proxy}]
      - name: apply
        resource: {action: apply}
    ---
    apiVersion: argoproj.io/v1alpha1
    kind: WorkflowTemplate
    metadata: {name: shared}
    spec: {templates: [{name: notify, container: {image: curl}, nodeSelector: {pool: small}}, {name: unused, container: {image: x}}]}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: workflow-controller-configmap, namespace: argo}
    data:
      executor: "resources: {requests: {cpu: 10m}}"
      mainContainer: "resources: {requests: {cpu: 100m}}"
  show: [spec.nodeSelector]
  want: |
    pod default/etl-load, 0 to 1
      init init by argo-workflows: requests.cpu=10m
        field spec.templates[load].podSpecPatch
      regular wait by argo-workflows: requests.cpu=10m
        field spec.templates[load].podSpecPatch
      regular main by argo-workflows: requests.cpu=100m limits.memory=1Gi
        field spec.templates[load].script.resources
      regular proxy by argo-workflows
        field spec.templates[load].sidecars[proxy].resources
      spec.nodeSelector: {"pool":"batch"}
      assumption: Argo Workflows is assumed to be version 4.1.2; state yours with --producer argo-workflows=VERSION
    pod default/etl-apply, 0 to 1
      init init by argo-workflows: requests.cpu=10m
        field spec.templates[apply].podSpecPatch
      regular main by argo-workflows: requests.cpu=10m
        field spec.templates[apply].podSpecPatch
      spec.nodeSelector: {"pool":"batch"}
      assumption: Argo Workflows is assumed to be version 4.1.2; state yours with --producer argo-workflows=VERSION
    pod default/etl-shared-notify, 0 to 1
      init init by argo-workflows: requests.cpu=10m
        field spec.templates[notify].podSpecPatch: in WorkflowTemplate default/shared
      regular wait by argo-workflows: requests.cpu=10m
        field spec.templates[notify].podSpecPatch: in WorkflowTemplate default/shared
      regular main by argo-workflows: requests.cpu=100m
        field spec.templates[notify].container.resources: in WorkflowTemplate default/shared
      spec.nodeSelector: {"pool":"small"}
      assumption: Argo Workflows is assumed to be version 4.1.2; state yours with --producer argo-workflows=VERSION

- name: a patch sizes the executor, unless it holds a parameter
  objects: |
    apiVersion: argoproj.io/v1alpha1
    kind: CronWorkflow
    metadata: {name: nightly}
    spec:
      workflowSpec:
        templates:
        - {name: fixed, container: {image: a}, podSpecPatch: '{"containers": [{"name": "wait", "resources": {"limits": {"cpu": "1"}}}]}'}
        - {name: open, container: {image: a}, podSpecPatch: '{"containers": [{"name": "main", "resources": {"limits": {"cpu": "{{inputs.parameters.cpu}}"}}}]}'}
    ---
    apiVersion: argoproj.io/v1alpha1
    kind: Workflow
    metadata: {name: lost}
    spec: {workflowTemplateRef: {name: absent}}
  want: |
    pod default/nightly-fixed, 0 to 1
      init init by argo-workflows
        field spec.workflowSpec.templates[fixed].podSpecPatch
      regular wait by argo-workflows: limits.cpu=1
        field spec.workflowSpec.templates[fixed].podSpecPatch
      regular main by argo-workflows
        field spec.workflowSpec.templates[fixed].container.resources
      assumption: Argo Workflows is assumed to be version 4.1.2; state yours with --producer argo-workflows=VERSION
      assumption: Argo Workflows is assumed to give its executor no resources or security context; add its ConfigMap to the rules
    pod default/nightly-open, 0 to 1
      init init by argo-workflows
        none: it is set under executor in the controller's ConfigMap, which is not among the inputs
      regular wait by argo-workflows
        none: it is set under executor in the controller's ConfigMap, which is not among the inputs
      regular main by argo-workflows
        field spec.workflowSpec.templates[open].container.resources
      undecided: the podSpecPatch of template open holds a parameter, which podtailor does not substitute
      assumption: Argo Workflows is assumed to be version 4.1.2; state yours with --producer argo-workflows=VERSION
      assumption: Argo Workflows is assumed to give its executor no resources or security context; add its ConfigMap to the rules
    undecided: some pods of Workflow lost come from the workflow template absent, which is not among the inputs or rules, or calls further ones

- name: a patch in braces must be JSON
  versions: {argo-workflows: 4.1.2}
  objects: |
    apiVersion: argoproj.io/v1alpha1
    kind: Workflow
    metadata: {name: etl}
    spec:
      podSpecPatch: "{priorityClassName: low}"
      templates: [{name: load, container: {image: "load:1"}}]
  want: |
    pod default/etl-load, 0 to 1
      init init by argo-workflows
        field spec.podSpecPatch
      regular wait by argo-workflows
        field spec.podSpecPatch
      regular main by argo-workflows
        field spec.templates[load].container.resources
      error: Argo Workflows fails template load, because a podSpecPatch that starts with a brace must be JSON
      assumption: Argo Workflows is assumed to give its executor no resources or security context; add its ConfigMap to the rules
