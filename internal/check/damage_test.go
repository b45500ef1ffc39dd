package check_test

import (
	"strings"
	"testing"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/workspace"
)

const soundWorkloads = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: a, namespace: shop, labels: {a: b}}
spec:
  replicas: 2
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}
  selector: {matchLabels: {app: a}}
  template:
    metadata: {labels: {app: a}}
    spec:
      tolerations: [{key: a, operator: Exists}]
      containers: [{name: app, image: app, resources: {limits: {cpu: 1}}, ports: [{containerPort: 80}]}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: a}
spec:
  ordinals: {start: 1}
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: app, image: app}]}}
  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: a}
spec:
  updateStrategy: {rollingUpdate: {maxSurge: 10%, maxUnavailable: 0}}
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: app, image: app}]}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: a}
spec:
  schedule: "@daily"
  jobTemplate:
    spec: {completions: 2, completionMode: Indexed, template: {spec: {restartPolicy: Never, containers: [{name: app, image: app}]}}}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: a}
spec: {replicas: 1, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: app, image: app}]}}}
`

const everyInTreeRule = `
{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {pod-security.kubernetes.io/enforce: baseline}}}
---
{apiVersion: v1, kind: LimitRange, metadata: {name: a}, spec: {limits: [{type: Container, max: {cpu: 2}}, {type: PersistentVolumeClaim, max: {storage: 2Gi}}]}}
---
{apiVersion: v1, kind: ResourceQuota, metadata: {name: a}, spec: {hard: {cpu: 99, requests.storage: 9Gi}}}
---
{apiVersion: v1, kind: Node, metadata: {name: a}, status: {allocatable: {cpu: 8, pods: 9}}}
`

// Whatever one field of a workload is replaced by, its pod is still predicted,
// and a value of another type is never let through.
func TestDamagedWorkloads(t *testing.T) {
	files := workspace.New(strings.NewReader(everyInTreeRule))
	options := check.Options{Rules: []string{workspace.Stdin}}
	options.Inputs.Namespace = "shop"
	checker, err := check.New(files, options)
	if err != nil {
		t.Fatal(err)
	}
	defer checker.Close()
	verdict := func(o *manifest.Object, what string) result.Verdict {
		run, err := checker.RunApps(t.Context(), []*source.App{{Namespace: "shop", Objects: []*manifest.Object{o}}})
		if err != nil || len(run.Pods) != 1 {
			t.Errorf("%s with %s: %v", o.GetKind(), what, err)
			return result.Refused
		}
		return run.Pods[0].Result.Verdict
	}

	objects, err := manifest.Read("app.yaml", []byte(soundWorkloads))
	if err != nil {
		t.Fatal(err)
	}
	for _, o := range objects {
		if got := verdict(o, "no damage"); got != result.Fits {
			t.Errorf("%s: got %s without damage", o.GetKind(), got)
		}
		fieldpath.Walk(nil, o.Object, func(at fieldpath.Path, sound any) {
			if len(at) == 0 || at[0].Key == "apiVersion" || at[0].Key == "kind" {
				return
			}
			for _, damage := range []any{nil, true, int64(-1), "", []any{nil}, map[string]any{}} {
				what := at.String() + " as " + manifest.Describe(damage)
				mistyped := damage != nil && manifest.Describe(damage) != manifest.Describe(sound)
				if got := verdict(o.With(at, damage), what); mistyped && got != result.Refused {
					t.Errorf("%s with %s: got %s", o.GetKind(), what, got)
				}
			}
		})
	}
}
