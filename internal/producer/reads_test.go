package producer

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/rules"
)

const poolCluster = `
apiVersion: podtailor.dev/v1alpha1
kind: PodProducer
metadata: {name: pool}
spec:
  owners: [{group: example.com, kind: Pool}]
  operator: {images: [pool-operator], when: "'serve' in operator.args"}
  reads:
    kinds: [{group: example.com, kind: PoolClass}]
    flags: [config, worker-*]
    env: [WORKER_IMAGE]
    args: [serve]
    configMaps: [pool-defaults]
    volumes: true
  variables:
    class: ${lookup('example.com', 'PoolClass', '', 'main')}
    defaults: ${lookup('', 'ConfigMap', operator.namespace, operator.flags[?'config'].orValue('pool-defaults'))}
    image: ${operator.env.?WORKER_IMAGE.orValue('worker')}
    mounted: ${operator.object.spec.template.spec.volumes}
  pods:
  - name: worker
    containers:
    - name: worker
      resources: [{flags: {limits.cpu: --worker-cpu}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: pools, namespace: ops, labels: {app: pools}, annotations: {note: hunter2}}
spec:
  template:
    spec:
      serviceAccountName: pools
      volumes: [{name: config, configMap: {name: mounted}}, {name: key, secret: {secretName: key}}]
      containers:
      - {name: proxy, image: proxy}
      - name: manager
        image: example.com/pool-operator:1.2.3
        args: [serve, --password, hunter2, --worker-cpu, "2", --config=ops/tuned]
        env: [{name: TOKEN, value: hunter2}, {name: WORKER_IMAGE, value: "worker:2"}]
`

func poolCatalogue(t *testing.T) *Catalogue {
	t.Helper()
	objects, err := manifest.Read("cluster.yaml", []byte(poolCluster))
	if err != nil {
		t.Fatal(err)
	}
	c, err := Load(rules.New(objects...), nil, "1.34.3")
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestKindsComeFromTheDocuments(t *testing.T) {
	owners, related := poolCatalogue(t).Kinds()
	if !slices.Contains(owners, schema.GroupKind{Group: "example.com", Kind: "Pool"}) {
		t.Errorf("owners lack Pool: %v", owners)
	}
	for kind, want := range map[string]bool{
		"PoolClass.example.com": true, "ClickHouseInstallationTemplate.clickhouse.altinity.com": true,
		"ConfigMap": false, "RoleBinding.rbac.authorization.k8s.io": false,
	} {
		if got := slices.Contains(related, schema.ParseGroupKind(kind)); got != want {
			t.Errorf("%s is related: %v, want %v", kind, got, want)
		}
	}
}

func TestOperatorsKeepOnlyWhatIsRead(t *testing.T) {
	var got string
	for _, o := range poolCatalogue(t).Operators() {
		text, err := yaml.Marshal(o.Object)
		if err != nil {
			t.Fatal(err)
		}
		got += string(text)
	}
	want := `apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app: pools
  name: pools
  namespace: ops
spec:
  template:
    spec:
      containers:
      - args:
        - serve
        - --worker-cpu=2
        - --config=ops/tuned
        env:
        - name: WORKER_IMAGE
          value: worker:2
        image: example.com/pool-operator:1.2.3
        name: manager
      serviceAccountName: pools
      volumes:
      - configMap:
          name: mounted
        name: config
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestReadsConfigMap(t *testing.T) {
	c := poolCatalogue(t)
	for key, want := range map[[2]string]bool{
		{"ops", "pool-defaults"}: true, {"ops", "tuned"}: true, {"ops", "mounted"}: true,
		{"ops", "hunter2"}: false, {"shop", "pool-defaults"}: false,
	} {
		o, err := readOne("cm.yaml", fmt.Appendf(nil, "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: %s, name: %s}}", key[0], key[1]))
		if err != nil {
			t.Fatal(err)
		}
		if got := c.ReadsConfigMap(o); got != want {
			t.Errorf("%v: got %v, want %v", key, got, want)
		}
	}
}
