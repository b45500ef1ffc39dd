version: "2"
linters:
  default: standard
  enable: [depguard, errorlint, gocritic, misspell, revive, unconvert, unparam]
  settings:
    depguard:
      rules:
        leaves:
          files:
          - "**/internal/{result,fieldpath,quantity,manifest,yamledit,rules,spelling,producer,profile,report}/**"
          - "!$test"
          deny:
          - {pkg: podtailor.dev/podtailor/internal/source, desc: a leaf package knows no input}
          - {pkg: podtailor.dev/podtailor/internal/check, desc: a leaf package knows no pipeline}
          - {pkg: k8s.io/kubernetes, desc: a leaf package stays light}
          - {pkg: helm.sh, desc: a leaf package stays light}
        below-check:
          files: ["**/internal/{admit,kube,predict,source,postrender,setting,webhook}/**", "!$test"]
          deny:
          - {pkg: podtailor.dev/podtailor/internal/check, desc: check calls these packages}
        check:
          files: ["**/internal/check/**", "!$test"]
          deny:
          - {pkg: podtailor.dev/podtailor/internal/setting, desc: settings are found on top of a check}
        fix:
          files: ["!**/internal/{cli,fix}/**", "!$test"]
          deny:
          - {pkg: podtailor.dev/podtailor/internal/fix, desc: only cli calls fix}
        cli:
          files: ["!**/cmd/**", "!$test"]
          deny:
          - {pkg: podtailor.dev/podtailor/internal/cli$, desc: only main calls cli}
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
