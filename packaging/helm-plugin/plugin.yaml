apiVersion: v1
type: postrenderer/v1
name: podtailor
version: 0.1.0
runtime: subprocess
runtimeConfig:
  platformCommand:
    - command: ${HELM_PLUGIN_DIR}/bin/podtailor
      args: [post-render]
    - os: windows
      command: ${HELM_PLUGIN_DIR}\bin\podtailor.exe
      args: [post-render]
