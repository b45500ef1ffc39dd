- name: instances, a repository host, backups and a pooler
  objects: |
    apiVersion: postgres-operator.crunchydata.com/v1beta1
    kind: PostgresCluster
    metadata: {name: hippo}
    spec:
      postgresVersion: 17
      instances:
      - {name: main, replicas: 2, resources: {limits: {memory: 2Gi}}, dataVolumeClaimSpec: {resources: {requests: {storage: 1Gi}}}}
      backups: {pgbackrest: {repos: [{name: repo1, volume: {volumeClaimSpec: {resources: {requests: {storage: 1Gi}}}}}]}}
      proxy: {pgBouncer: {}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: pgo, namespace: pgo}
    spec:
      template:
        spec:
          containers:
          - name: operator
            image: registry.example/crunchydata/postgres-operator:6.0.3
            env: [{name: RELATED_IMAGE_POSTGRES_17, value: "postgres:17"}]
  show: ["spec.containers[0].image", spec.securityContext]
  want: |
    pod default/hippo-main, 2 to 2
      init postgres-startup by crunchy-postgres: limits.memory=2Gi
        field spec.instances[0].resources
      init nss-wrapper-init by crunchy-postgres: limits.memory=2Gi
        field spec.instances[0].resources
      regular database by crunchy-postgres: limits.memory=2Gi
        field spec.instances[0].resources
      regular replication-cert-copy by crunchy-postgres
        field spec.instances[0].sidecars.replicaCertCopy.resources
      regular pgbackrest by crunchy-postgres
        field spec.backups.pgbackrest.sidecars.pgbackrest.resources
      regular pgbackrest-config by crunchy-postgres
        field spec.backups.pgbackrest.sidecars.pgbackrestConfig.resources
      spec.containers[0].image: postgres:17
      spec.securityContext: {"fsGroup":26,"fsGroupChangePolicy":"OnRootMismatch"}
    pod default/hippo-repo-host, 1 to 1
      init pgbackrest-log-dir by crunchy-postgres
        field spec.backups.pgbackrest.repoHost.resources
      init nss-wrapper-init by crunchy-postgres
        field spec.backups.pgbackrest.repoHost.resources
      regular pgbackrest by crunchy-postgres
        field spec.backups.pgbackrest.repoHost.resources
      regular pgbackrest-config by crunchy-postgres
        field spec.backups.pgbackrest.sidecars.pgbackrestConfig.resources
      spec.containers[0].image: unknown.invalid/crunchy
      spec.securityContext: {"fsGroup":26,"fsGroupChangePolicy":"OnRootMismatch"}
    pod default/hippo-backup, 0 to 1
      regular pgbackrest by crunchy-postgres
        field spec.backups.pgbackrest.jobs.resources
      spec.containers[0].image: unknown.invalid/crunchy
      spec.securityContext: {"fsGroupChangePolicy":"OnRootMismatch"}
    pod default/hippo-pgbouncer, 1 to 1
      regular pgbouncer by crunchy-postgres
        field spec.proxy.pgBouncer.resources
      regular pgbouncer-config by crunchy-postgres
        field spec.proxy.pgBouncer.sidecars.pgbouncerConfig.resources
      spec.containers[0].image: unknown.invalid/crunchy
      spec.securityContext: {"fsGroup":2,"fsGroupChangePolicy":"OnRootMismatch"}
