- name: a namespace allows privileged movers
  objects: |
    apiVersion: v1
    kind: Namespace
    metadata: {name: media, annotations: {volsync.backube/privileged-movers: "true"}}
    ---
    apiVersion: volsync.backube/v1alpha1
    kind: ReplicationSource
    metadata: {name: photos, namespace: media}
    spec: {restic: {moverResources: {requests: {cpu: 50m}}}}
    ---
    apiVersion: volsync.backube/v1alpha1
    kind: ReplicationDestination
    metadata: {name: photos}
    spec: {rsyncTLS: {moverSecurityContext: {runAsUser: 1000}}}
  show: ["spec.containers[0].securityContext.capabilities", spec.securityContext]
  want: |
    pod media/volsync-src-photos, 0 to 1
      regular restic by volsync: requests.cpu=50m
        field spec.restic.moverResources
      spec.containers[0].securityContext.capabilities: {"add":["DAC_OVERRIDE","CHOWN","FOWNER"],"drop":["ALL"]}
      assumption: VolSync is assumed to be version 0.16.0; state yours with --producer volsync=VERSION
    pod default/volsync-rsync-tls-dst-photos, 0 to 1
      regular rsync-tls by volsync
        field spec.rsyncTLS.moverResources
      spec.containers[0].securityContext.capabilities: {"drop":["ALL"]}
      spec.securityContext: {"runAsUser":1000}
      assumption: VolSync is assumed to be version 0.16.0; state yours with --producer volsync=VERSION
      assumption: namespace default is assumed not to allow privileged movers
