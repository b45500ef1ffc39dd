apiVersion: v2
name: podtailor
description: Sets resources and placement on any pod, by PodProfiles and annotations
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
keywords: [resources, admission, webhook]
annotations:
  licenses: Apache-2.0
