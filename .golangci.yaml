version: "2"
linters:
  default: standard
  enable: [depguard, errorlint, gocritic, misspell, revive, unconvert, unparam]
  settings:
    depguard:
      rules:
        leaves:
          files: ["**/internal/{result,fieldpath,quantity,memo,request,image,manifest,yamledit,workspace,spelling,rules}/**", "!$test"]
          deny:
          - {pkg: podtailor.dev/podtailor/internal/config, desc: a leaf knows no package above it}
          - {pkg: podtailor.dev/podtailor/internal/producer, desc: a leaf knows no package above it}
          - {pkg: podtailor.dev/podtailor/internal/profile, desc: a leaf knows no package above it}
          - {pkg: podtailor.dev/podtailor/internal/predict, desc: a leaf knows no package above it}
          - {pkg: podtailor.dev/podtailor/internal/report, desc: a leaf knows no package above it}
          - {pkg: podtailor.dev/podtailor/internal/waiver, desc: a leaf knows no package above it}
        light:
          files: ["**/internal/{result,fieldpath,quantity,memo,request,image,manifest,yamledit,workspace,spelling,rules,producer,profile,postrender,webhook,export,report,waiver}/**", "!$test"]
          deny:
          - {pkg: podtailor.dev/podtailor/internal/source, desc: these packages know no input}
          - {pkg: podtailor.dev/podtailor/internal/kube, desc: the webhook links no API server}
          - {pkg: k8s.io/kubernetes, desc: the webhook links no API server}
          - {pkg: helm.sh, desc: only sources render}
        engines:
          files: ["**/internal/admit/**", "!$test"]
          deny:
          - {pkg: podtailor.dev/podtailor/internal/source, desc: an engine knows no input}
          - {pkg: helm.sh, desc: an engine knows no input}
        chain:
          files: ["**/internal/admit/*.go", "!$test"]
          deny:
          - {pkg: podtailor.dev/podtailor/internal/admit/, desc: engines import the chain and never the reverse}
          - {pkg: podtailor.dev/podtailor/internal/kube, desc: the chain takes its server as an interface}
        below-admit:
          files: ["**/internal/**", "!**/internal/{admit,check,live,doctor,fix,advice,measure,explain,learn,since,cli}/**", "!**/kyverno/internal/**", "!$test"]
          deny:
          - {pkg: podtailor.dev/podtailor/internal/admit, desc: only check and the packages above it ask engines}
        below-check:
          files: ["**/internal/**", "!**/internal/{check,live,doctor,fix,advice,measure,explain,learn,since,diff,cli}/**", "!$test"]
          deny:
          - {pkg: podtailor.dev/podtailor/internal/check, desc: check calls these packages}
        check:
          files: ["**/internal/check/**", "!$test"]
          deny:
          - {pkg: podtailor.dev/podtailor/internal/setting, desc: it works on top of a check}
          - {pkg: podtailor.dev/podtailor/internal/explain, desc: it works on top of a check}
          - {pkg: podtailor.dev/podtailor/internal/live, desc: it works on top of a check}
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
