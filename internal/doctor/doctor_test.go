package doctor_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"podtailor.dev/podtailor/internal/doctor"
	"podtailor.dev/podtailor/internal/live/livetest"
	"podtailor.dev/podtailor/internal/workspace"
)

const template = "selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app}]}}"

// object is in namespace default, and its name is its UID. owner is "Kind/name".
func object(apiVersion, kind, name, owner, metadata, rest string) string {
	if ownerKind, ownerName, ok := strings.Cut(owner, "/"); ok {
		metadata += fmt.Sprintf("ownerReferences: [{apiVersion: apps/v1, kind: %s, name: %s, uid: %[2]s, controller: true}], ", ownerKind, ownerName)
	}
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {%sname: %s, uid: %[4]s, namespace: default}, %s}\n---\n", apiVersion, kind, metadata, name, rest)
}

func workload(kind string, replicas int, metadata string) string {
	return object("apps/v1", kind, "web", "", metadata, fmt.Sprintf("spec: {replicas: %d, %s}", replicas, template))
}

func replicaSet(name string, revision int, refusal string) string {
	return object("apps/v1", "ReplicaSet", name, "Deployment/web", fmt.Sprintf(`annotations: {deployment.kubernetes.io/revision: "%d"}, `, revision),
		fmt.Sprintf(`spec: {replicas: 1, %s}, status: {conditions: [{type: ReplicaFailure, status: "True", message: %q, lastTransitionTime: "2020-01-01T10:00:00Z"}]}`, template, refusal))
}

func pod(name, owner, metadata, phase string) string {
	return object("v1", "Pod", name, owner, metadata, "spec: {nodeName: a, containers: [{name: app, image: app}, {name: agent, image: agent}], volumes: [{name: v, secret: {secretName: tls}}]}, status: {phase: "+phase+"}")
}

func event(about, reason, message string) string {
	return object("v1", "Event", "e", "", "", fmt.Sprintf(`involvedObject: {uid: %s}, reason: %s, message: %q, lastTimestamp: "2020-01-01T11:00:00Z"`, about, reason, message))
}

func TestExamine(t *testing.T) {
	const denied = `admission webhook "other" denied the request: `
	quota := object("v1", "ResourceQuota", "team", "", "", `spec: {hard: {requests.cpu: "1"}}`)
	const unspecified = `pods "web" is forbidden: failed quota: team: must specify requests.cpu for: app`
	for name, c := range map[string]struct{ cluster, want string }{
		"a healthy workload is left out": {workload("StatefulSet", 1, "") + pod("web-0", "StatefulSet/web", "", "Running"), ""},
		"the current ReplicaSet gives the cause, whatever its name": {
			workload("Deployment", 1, "") + replicaSet("web-a", 10, denied+"new") + replicaSet("web-z", 9, denied+"old"),
			"web: 1 missing, 0 pending\nserver: " + denied + "new\n",
		},
		"a later event replaces the condition's first message": {
			workload("Deployment", 1, "") + replicaSet("web-a", 1, denied+"old") + event("web-a", "FailedCreate", "Error creating: "+denied+"new"),
			"web: 1 missing, 0 pending\nserver: " + denied + "new\n",
		},
		"a refusal that no longer holds needs only another try": {
			workload("Deployment", 1, "") + replicaSet("web-a", 1, unspecified),
			"web: 1 missing, 0 pending\nquota: " + unspecified + "\n$ kubectl delete replicaset web-a -n default\n",
		},
		"a StatefulSet waits for the pod before": {
			workload("StatefulSet", 3, "") + pod("web-0", "StatefulSet/web", "", "Running"),
			"web: 2 missing, 0 pending\ncontroller: the StatefulSet starts its pods in order, and pod web-0 is not ready\n$ kubectl describe statefulset web -n default\n",
		},
		"a pod that does not end blocks its successor": {
			workload("StatefulSet", 1, "") + pod("web-0", "StatefulSet/web", `deletionTimestamp: "2020-01-01T10:00:00Z", `, "Running"),
			"web: 1 missing, 0 pending\ncontroller: pod web-0 is still terminating\n$ kubectl describe statefulset web -n default\n",
		},
		"a volume's Secret is missing": {
			pod("bare", "", "", "Pending") + event("bare", "FailedMount", `MountVolume.SetUp failed for volume "v" : secret "tls" not found`),
			"bare: 0 missing, 1 pending\nkubelet: MountVolume.SetUp failed for volume \"v\" : secret \"tls\" not found\n$ kubectl create secret generic tls -n default --from-literal=KEY=VALUE\n",
		},
		"a pod that is starting is left out": {pod("bare", "", "", "Pending"), ""},
		"an Application is found by its objects": {
			quota + workload("StatefulSet", 1, "labels: {app.kubernetes.io/instance: other}, ") +
				object("argoproj.io/v1alpha1", "Application", "shop", "", "", "status: {resources: [{kind: StatefulSet, namespace: default, name: web}]}"),
			"web: 1 missing, 0 pending\nquota: " + strings.Replace(unspecified, "web", "web-0", 1) + "\n$ podtailor fix . --app shop --live --write\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			found, err := doctor.Examine(t.Context(), livetest.Connect(t, c.cluster, ""), workspace.New(nil), doctor.Options{})
			if err != nil {
				t.Fatal(err)
			}
			var got strings.Builder
			for _, message := range found.Errors {
				fmt.Fprintln(&got, "error:", message)
			}
			for _, pod := range found.Pods {
				fmt.Fprintf(&got, "%s: %d missing, %d pending\n", pod.Name, pod.Observed.Missing, pod.Observed.Pending)
				for _, f := range pod.Findings {
					fmt.Fprintf(&got, "%s: %s\n", f.Stage, f.Message)
				}
				for _, step := range pod.Steps {
					if step.Command != "" {
						fmt.Fprintln(&got, "$", step.Command)
					}
				}
			}
			if diff := cmp.Diff(c.want, got.String()); diff != "" {
				t.Errorf("%s\n%s", got.String(), diff)
			}
		})
	}
}
