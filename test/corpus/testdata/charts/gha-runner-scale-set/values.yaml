githubConfigUrl: ""
githubConfigSecret: ""
containerMode: {}
# listenerTemplate:
#   spec:
#     containers: []
template:
  spec:
    containers:
    - name: runner
      image: example.com/runner:1
