- name: a trigger fills in only the image
  objects: |
    apiVersion: apps.openshift.io/v1
    kind: DeploymentConfig
    metadata: {name: db}
    spec:
      replicas: 2
      strategy: {type: Recreate, resources: {requests: {cpu: 10m}}}
      triggers: [{type: ImageChange, imageChangeParams: {containerNames: [db]}}]
      template:
        metadata: {labels: {app: db}}
        spec: {containers: [{name: db, image: " "}, {name: exporter, image: exporter}]}
  show: ["spec.containers[0].image", workload.kind]
  want: |
    pod default/db, 2 to 2
      regular db
        field spec.template.spec.containers[db].resources
      regular exporter
        field spec.template.spec.containers[exporter].resources
      spec.containers[0].image: unknown.invalid/image-stream
      workload.kind: ReplicationController
    pod default/db-deploy, 0 to 1
      regular deployment by deploymentconfig: requests.cpu=10m
        field spec.strategy.resources
      spec.containers[0].image: unknown.invalid/deployer
