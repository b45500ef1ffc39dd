package quota_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"podtailor.dev/podtailor/internal/admit"
	"podtailor.dev/podtailor/internal/admit/quota"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/request"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/rules"
)

func read(t *testing.T, text string) []*manifest.Object {
	t.Helper()
	objects, err := manifest.Read("test.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return objects
}

// quotas takes the fields of one quota, and the usage that a snapshot records of it.
// The inputs are the Deployment web.
func quotas(t *testing.T, fields, usage string) *quota.Quotas {
	t.Helper()
	text := "---\n{apiVersion: v1, kind: ResourceQuota, metadata: {name: q, namespace: shop}, " + fields + "}"
	if usage != "" {
		text += "\n---\n{apiVersion: podtailor.dev/v1alpha1, kind: Snapshot, metadata: {name: s}, spec: {kubeVersion: v1.36.0, usageRecorded: true, usage: [" + usage + "]}}"
	}
	set, err := rules.Of(read(t, text))
	if err != nil {
		t.Fatal(err)
	}
	qs, err := quota.New(set, map[result.Ref]bool{{Kind: "Deployment", Namespace: "shop", Name: "web"}: true})
	if err != nil {
		t.Fatal(err)
	}
	return qs
}

func usedBy(name, cpu string) string {
	return "{quota: q, owner: {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: " + name + "}, used: {cpu: " + cpu + "}}"
}

func decode(t *testing.T, text string) *admit.Request {
	t.Helper()
	req, faults := kube.NewServer(rules.New(), kube.Version{}).Decode(admit.Request{Namespace: request.UnknownNamespace("shop")}, read(t, text)[0].Object, true)
	if len(faults) > 0 {
		t.Fatal(faults)
	}
	return &req
}

const controlled = ", ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: r, uid: u, controller: true}]"

func pod(t *testing.T, metadata, containers string) *admit.Request {
	t.Helper()
	return decode(t, "{apiVersion: v1, kind: Pod, metadata: {name: p"+metadata+"}, spec: {containers: ["+containers+"]}}")
}

func facts(findings []result.Finding) (lines []string) {
	for _, f := range findings {
		for _, v := range f.Violations {
			lines = append(lines, strings.Join(strings.Fields(fmt.Sprintln(f.Severity, v.Reason, v.Container, v.Field, v.Key, v.Bound, v.Actual, v.Excess)), " "))
		}
	}
	return lines
}

const oneCore = "{name: app, resources: {requests: {cpu: 1}}}"

func TestOnePod(t *testing.T) {
	const nearlyFull = "spec: {hard: {cpu: 2}}, status: {used: {cpu: 1500m}}"
	const over = " over-quota resources.requests.cpu cpu 2 1 500m"
	for name, c := range map[string]struct {
		quota, usage, metadata, containers string
		want                               []string
	}{
		"exactly full": {"spec: {hard: {cpu: 1}}", "", "", oneCore, nil},
		"each missing key of each container": {"spec: {hard: {cpu: 1, limits.memory: 1Gi}}", "", "", oneCore + ", {name: proxy}", []string{
			"error missing proxy resources.requests.cpu cpu", "error missing app resources.limits.memory limits.memory", "error missing proxy resources.limits.memory limits.memory",
		}},
		"a count is about no field": {"spec: {hard: {pods: 0, requests.cpu: 500m}}", "", "", oneCore, []string{
			"error over-quota pods 0 1 1", "error over-quota resources.requests.cpu requests.cpu 500m 1 500m",
		}},
		"out of scope":                         {"spec: {hard: {pods: 0}, scopes: [BestEffort]}", "", "", oneCore, nil},
		"use refuses a bare pod":               {nearlyFull, "", "", oneCore, []string{"error" + over}},
		"use may be the workload's own":        {nearlyFull, "", controlled, oneCore, []string{"warning" + over}},
		"use by another workload is certain":   {nearlyFull, usedBy("other", "1500m"), controlled, oneCore, []string{"error" + over}},
		"use by the inputs will be given back": {nearlyFull, usedBy("web", "1500m"), controlled, oneCore, nil},
	} {
		out := quotas(t, c.quota, c.usage).Validate(t.Context(), pod(t, c.metadata, c.containers))
		if diff := cmp.Diff(c.want, facts(out.Findings)); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestCapacity(t *testing.T) {
	p := pod(t, controlled, oneCore)
	claim := decode(t, "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: c}, spec: {resources: {requests: {storage: 1Gi}}}}").Claim
	with := func(scope quota.ClaimScope) quota.Demand {
		return quota.Demand{Pod: p, Count: result.Exactly(2), Surge: 1, Claims: []quota.Claim{{PersistentVolumeClaim: claim, Scope: scope}}}
	}
	const cores, storage = "spec: {hard: {cpu: 4}}", "spec: {hard: {requests.storage: 9Gi}}"
	for name, c := range map[string]struct {
		quota, usage string
		demands      []quota.Demand
		use          string
		want         []string
	}{
		"the fewest replicas": {cores, "", []quota.Demand{{Pod: p, Count: result.Exactly(5)}}, "5 to 5", []string{"error over-quota resources.requests.cpu cpu 4 5 1"}},
		"only the rollout":    {cores, "", []quota.Demand{{Pod: p, Count: result.Exactly(4), Surge: 2}}, "4 to 6", []string{"warning over-quota resources.requests.cpu cpu 4 6 2"}},
		"beside others":       {cores, usedBy("other", "3"), []quota.Demand{{Pod: p, Count: result.Exactly(2)}}, "2 to 2", []string{"error over-quota resources.requests.cpu cpu 4 2 1"}},
		"a Job passes":        {cores, "", []quota.Demand{{Pod: p, Count: result.Exactly(3), Transient: true}}, "0 to 3", nil},
		"without a maximum":   {cores, "", []quota.Demand{{Pod: p, Count: result.Count{Min: 1}}}, "1 to ", nil},
		"a claim a pod":       {storage, "", []quota.Demand{with(quota.PerPod)}, "2Gi to 3Gi", nil},
		"a claim a replica":   {storage, "", []quota.Demand{with(quota.PerReplica)}, "2Gi to 2Gi", nil},
		"a shared claim":      {storage, "", []quota.Demand{with(quota.Shared), with(quota.Shared)}, "1Gi to 1Gi", nil},
	} {
		uses, findings := quotas(t, c.quota, c.usage).Capacity(c.demands)
		if diff := cmp.Diff(c.want, facts(findings)); diff != "" || len(uses) != 1 || uses[0].Min+" to "+uses[0].Max != c.use {
			t.Errorf("%s: uses %+v\n%s", name, uses, diff)
		}
	}
}

func TestInvalidQuotaNamesItsFile(t *testing.T) {
	_, err := quota.New(rules.New(read(t, "{apiVersion: v1, kind: ResourceQuota, metadata: {name: q, namespace: shop}, spec: {hard: {limits.cpus: 1}}}")...), nil)
	if err == nil || !strings.Contains(err.Error(), "test.yaml") || !strings.Contains(err.Error(), "limits.cpus") {
		t.Errorf("got %v", err)
	}
}
