package judge

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	policiesv1beta1 "github.com/kyverno/api/api/policies.kyverno.io/v1beta1"
	kyvernov2 "github.com/kyverno/kyverno/api/kyverno/v2"
	"github.com/kyverno/kyverno/pkg/config"
	"github.com/kyverno/kyverno/pkg/engine/jmespath"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"podtailor.dev/podtailor/internal/admit/kyverno/wire"
)

// cluster is a Kyverno installation with its policies.
type cluster struct {
	config config.Configuration
	// conditions are those that the configuration puts on the shared webhooks.
	conditions *conditions
	jmespath   jmespath.Interface
	limit      time.Duration
	steps      map[wire.Step][]*policy

	objects             map[collection][]*unstructured.Unstructured
	exceptions          []*kyvernov2.PolicyException
	celExceptions       []*policiesv1beta1.PolicyException
	roleBindings        list[*rbacv1.RoleBinding]
	clusterRoleBindings list[*rbacv1.ClusterRoleBinding]
}

// policy is what one policy does in one step.
type policy struct {
	index           int
	namespace, name string
	step            wire.Step
	// shared says that the policy's webhook is one that all ClusterPolicies and Policies
	// share. Only those get the match conditions of Kyverno's ConfigMap.
	shared bool
	// gate is nil unless the API server may refuse a request over the policy's match conditions.
	gate *gate
	// native says that the API server runs the policy in Kyverno's stead, so that
	// Kyverno's filters spare no request.
	native bool
	// binding says that the policy can refuse or change an object.
	binding bool
	run     func(context.Context, *review) outcome
	// tooSlow spares later objects the wait for a policy that ran out of time.
	tooSlow atomic.Bool
}

// defaultConfig is the part of a default install's ConfigMap that bears on pods
// and their owners.
func defaultConfig() map[string]string {
	return map[string]string{
		"excludeGroups":   "system:nodes",
		"resourceFilters": "[*/*,kyverno,*][*/*,kube-system,*][*/*,kube-public,*][*/*,kube-node-lease,*][ReplicaSet,*,*]",
		"webhooks": `{"namespaceSelector": {"matchExpressions": [
			{"key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": ["kube-system"]},
			{"key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": ["kyverno"]}]}}`,
	}
}

func newCluster(load wire.Load, limit time.Duration) (*cluster, wire.Loaded) {
	c := &cluster{config: config.NewDefaultConfiguration(false), limit: limit, objects: map[collection][]*unstructured.Unstructured{}, steps: map[wire.Step][]*policy{}}
	if load.Config == nil {
		load.Config = defaultConfig()
	}
	c.config.Load(&corev1.ConfigMap{Data: load.Config})
	c.jmespath = jmespath.New(c.config)
	var err error
	if c.conditions, err = newConditions(c.config.GetMatchConditions()); err != nil {
		return c, refuse(-1, fmt.Errorf("matchConditions in Kyverno's ConfigMap: %w", err))
	}
	for i, data := range load.Objects {
		if err := c.addObject(data); err != nil {
			return c, refuse(len(load.Policies)+i, err)
		}
	}

	compiled, errs := make([][]*policy, len(load.Policies)), make([]error, len(load.Policies))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, data := range load.Policies {
		group.Go(func() error {
			compiled[i], errs[i] = c.compile(data)
			return nil
		})
	}
	_ = group.Wait() // The errors are in errs, in the order of the files.
	var loaded wire.Loaded
	for i, parts := range compiled {
		if errs[i] != nil {
			return c, refuse(i, errs[i])
		}
		for _, p := range parts {
			p.index, c.steps[p.step] = i, append(c.steps[p.step], p)
		}
	}
	for step, policies := range c.steps {
		// Within a webhook Kyverno runs cluster-wide policies first, and keeps no other order.
		slices.SortFunc(policies, func(a, b *policy) int {
			return cmp.Or(cmp.Compare(a.namespace, b.namespace), cmp.Compare(a.name, b.name), a.index-b.index)
		})
		loaded.Steps = append(loaded.Steps, step)
	}
	slices.Sort(loaded.Steps)
	return c, loaded
}

func refuse(index int, err error) wire.Loaded {
	return wire.Loaded{Refusal: &wire.Refusal{Index: index, Message: err.Error()}}
}

func (c *cluster) addObject(data json.RawMessage) error {
	o := &unstructured.Unstructured{}
	if err := o.UnmarshalJSON(data); err != nil {
		return err
	}
	at := collection{o.GroupVersionKind().GroupKind(), o.GetNamespace()}
	c.objects[at] = append(c.objects[at], o)
	switch o.GroupVersionKind().GroupKind().String() {
	case "PolicyException.kyverno.io":
		exception, err := decode[kyvernov2.PolicyException](data)
		c.exceptions = append(c.exceptions, exception)
		return err
	case "PolicyException.policies.kyverno.io":
		exception, err := decode[policiesv1beta1.PolicyException](data)
		if !exception.IsExpired() {
			c.celExceptions = append(c.celExceptions, exception)
		}
		return err
	// A binding that is not well formed grants nothing, and is not a policy's fault.
	case "RoleBinding.rbac.authorization.k8s.io":
		if binding, err := decode[rbacv1.RoleBinding](data); err == nil {
			c.roleBindings = append(c.roleBindings, binding)
		}
	case "ClusterRoleBinding.rbac.authorization.k8s.io":
		if binding, err := decode[rbacv1.ClusterRoleBinding](data); err == nil {
			c.clusterRoleBindings = append(c.clusterRoleBindings, binding)
		}
	}
	return nil
}

// compile returns a policy's part in each step where it has one.
func (c *cluster) compile(data json.RawMessage) (parts []*policy, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("the engine failed on this policy: %v", fault)
		}
	}()
	o := &unstructured.Unstructured{}
	if err := o.UnmarshalJSON(data); err != nil {
		return nil, err
	}
	// As on creation. A status may say that another policy stands in for this one.
	delete(o.Object, "status")
	kind := o.GetKind()
	if kind != "Policy" && !strings.HasPrefix(kind, "Namespaced") {
		o.SetNamespace("")
	} else if o.GetNamespace() == "" {
		o.SetNamespace(corev1.NamespaceDefault)
	}
	switch strings.TrimPrefix(kind, "Namespaced") {
	case "ValidatingPolicy":
		parts, err = c.compileValidating(o)
	case "MutatingPolicy":
		parts, err = c.compileMutating(o)
	case "ImageValidatingPolicy":
		parts, err = c.compileImageValidating(o)
	default:
		parts, err = c.compileRules(o)
	}
	for _, p := range parts {
		p.namespace, p.name = o.GetNamespace(), o.GetName()
	}
	return parts, err
}

// decode reads an object into one version of its type. The versions of
// Kyverno's kinds share their fields, and the API server does not convert them.
func decode[T any](data []byte) (*T, error) {
	into := new(T)
	return into, kjson.Unmarshal(data, into)
}

// convert is decode for an object that is already parsed.
func convert(o *unstructured.Unstructured, into any) error {
	data, err := o.MarshalJSON()
	if err != nil {
		return err
	}
	return kjson.Unmarshal(data, into)
}
