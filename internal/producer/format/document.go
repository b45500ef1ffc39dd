// Package format defines the PodProducer document, and checks that one is sound.
// docs/writing-producers.md explains every field.
package format

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// The group, version and kind of a producer's document.
const (
	Group      = "podtailor.dev"
	APIVersion = Group + "/v1alpha1"
	Kind       = "PodProducer"
)

// Document is a PodProducer. When and ForEach are bare CEL; any other text may
// hold ${...}, and a field of type any is a template of free shape.
type Document struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        metav1.ObjectMeta `json:"metadata"`
	Spec            Spec              `json:"spec"`
}

// Spec describes an operator or an injector.
type Spec struct {
	Title   string             `json:"title"`
	Owners  []metav1.GroupKind `json:"owners"`
	Webhook *Webhook           `json:"webhook"`
	When    string             `json:"when"`
	Implied *Implied           `json:"implied"`

	Evidence  Evidence       `json:"evidence"`
	Version   Version        `json:"version"`
	Operator  Operator       `json:"operator"`
	Reads     Reads          `json:"reads"`
	Types     []FieldType    `json:"types"`
	Variables map[string]any `json:"variables"`
	Notes     []Note         `json:"notes"`
	Loops     []Loop         `json:"loops"`
	Pods      []Pod          `json:"pods"`
	Inject    []Steps        `json:"inject"`
	Retires   []any          `json:"retires"`

	NoPods       map[string][]string `json:"noPods"`
	NoContainers []string            `json:"noContainers"`
}

// Evidence says what a producer was checked against.
type Evidence struct {
	Repository string `json:"repository,omitempty"`
	// Files are the source files that were read, at the versions in Read.
	Files []string `json:"files,omitempty"`
	Read  []string `json:"read,omitempty"`
	// Confirmed lists the versions at which the real program made the same pods.
	Confirmed []string `json:"confirmed,omitempty"`
	// Examples is how many a learnt producer was learnt from.
	Examples int `json:"examples,omitempty"`
	// Fields lists those of its examples' fields that bear on pods, and Values what was
	// seen in the ones that it does not read. Any other is beyond what was learnt.
	Fields []string            `json:"fields,omitempty"`
	Values map[string][]string `json:"values,omitempty"`
	// Domains says which labels, annotations and custom resources are a learnt injector's.
	Domains Domains `json:"domains,omitempty"`
	// Limits says what the producer cannot know.
	Limits []string `json:"limits,omitempty"`
}

// Webhook says when an injector acts.
type Webhook struct {
	Configuration     string                `json:"configuration"`
	Reinvoke          bool                  `json:"reinvoke"`
	Keys              []string              `json:"keys"`
	OrWebhook         string                `json:"orWebhook"`
	NamespaceSelector *metav1.LabelSelector `json:"namespaceSelector"`
	When              string                `json:"when"`
}

// Implied describes the owners that an operator makes by itself for other objects.
type Implied struct {
	By      []metav1.GroupKind `json:"by"`
	Keys    []string           `json:"keys"`
	Objects any                `json:"objects"`
}

// Reads is what the expressions read from a cluster, and so what a snapshot keeps.
// Any name may hold a *.
type Reads struct {
	Kinds []metav1.GroupKind `json:"kinds"`
	// Flags, Env and Args are the operator's.
	Flags []string `json:"flags"`
	Env   []string `json:"env"`
	Args  []string `json:"args"`
	// Fields are further ones of its pod and its container.
	Fields []string `json:"fields"`
	// ConfigMaps are in the operator's namespace. Those that one of its Flags or Env
	// names count too, and with Volumes those that it mounts.
	ConfigMaps []string `json:"configMaps"`
	Volumes    bool     `json:"volumes"`
}

// Version holds the versions that are known, and where else to find one.
type Version struct {
	Assume string `json:"assume"`
	Oldest string `json:"oldest"`
	From   []any  `json:"from"`
}

// Operator finds the program's own workload.
type Operator struct {
	Images    []string            `json:"images"`
	Labels    []map[string]string `json:"labels"`
	Container string              `json:"container"`
	When      string              `json:"when"`
}

// FieldType is the type that a field of the owner must have.
type FieldType struct {
	Kind       string `json:"kind"`
	Path       string `json:"path"`
	Type       string `json:"type"`
	Schemaless bool   `json:"schemaless"`
}

// Note is a finding or an assumption.
type Note struct {
	When       string `json:"when"`
	Severity   string `json:"severity"`
	Message    string `json:"message"`
	Hint       string `json:"hint"`
	Path       string `json:"path"`
	Containers []any  `json:"containers"`
	// Advice makes a warning that rule of advice.
	Advice string `json:"advice"`
}

// Loop is where the operator never settles on a badly spelt quantity.
type Loop struct {
	When string `json:"when"`
	Path string `json:"path"`
}

// Steps are what making a pod and injecting into one have in common.
type Steps struct {
	ForEach     string         `json:"forEach"`
	When        string         `json:"when"`
	Variables   map[string]any `json:"variables"`
	Template    any            `json:"template"`
	Containers  []Container    `json:"containers"`
	Patch       any            `json:"patch"`
	Drop        []string       `json:"drop"`
	Settings    []FieldSetting `json:"settings"`
	Notes       []Note         `json:"notes"`
	Approximate []string       `json:"approximate"`
	Unknown     []string       `json:"unknown"`
}

// Pod is one distinct pod that an operator makes.
type Pod struct {
	Steps    `json:",inline"`
	Name     string `json:"name"`
	From     string `json:"from"`
	Count    *Count `json:"count"`
	Via      string `json:"via"`
	Workload any    `json:"workload"`
	User     string `json:"user"`
	// Placement is the first name of Settings.
	Placement []FieldSetting `json:"placement"`
	Claims    []any          `json:"volumeClaimTemplates"`
}

// Count is how many of a pod run.
type Count struct {
	Min      any   `json:"min"`
	Max      any   `json:"max"`
	Surge    any   `json:"surge"`
	StandsIn any   `json:"standsIn"`
	Shard    Shard `json:"shard"`
}

// Shard groups replicas by a label.
type Shard struct {
	Label string `json:"label"`
	Size  any    `json:"size"`
}

// Container adds or changes one container.
type Container struct {
	ForEach         string         `json:"forEach"`
	When            string         `json:"when"`
	Name            string         `json:"name"`
	Role            string         `json:"role"`
	Position        string         `json:"position"`
	Add             any            `json:"add"`
	Append          any            `json:"append"`
	Resources       []Layer        `json:"resources"`
	UnknownDefaults []string       `json:"unknownDefaults"`
	Settings        []FieldSetting `json:"settings"`
	Note            string         `json:"note"`
}

// Setting is what all settings have in common.
type Setting struct {
	When     string         `json:"when"`
	Object   string         `json:"object"`
	Path     string         `json:"path"`
	Encoding string         `json:"encoding"`
	Inside   string         `json:"inside"`
	Requires map[string]any `json:"requires"`
	Note     string         `json:"note"`
}

// Layer is one source of a container's resources.
type Layer struct {
	Setting   `json:",inline"`
	Value     any               `json:"value"`
	Paths     map[string]string `json:"paths"`
	Flags     map[string]string `json:"flags"`
	Env       map[string]string `json:"env"`
	Prepare   map[string]any    `json:"prepare"`
	Merge     string            `json:"merge"`
	Unset     []string          `json:"unset"`
	RemovedBy *string           `json:"removedBy"`
	Invalid   string            `json:"invalid"`
}

// FieldSetting is the setting of fields other than a container's resources.
type FieldSetting struct {
	Setting `json:",inline"`
	Field   string            `json:"field"`
	Fields  []string          `json:"fields"`
	Under   string            `json:"under"`
	Paths   map[string]string `json:"paths"`
	Merge   string            `json:"merge"`
}

// Names lists the fields that the setting is for.
func (f FieldSetting) Names(ofContainer bool) []string {
	switch {
	case f.Field != "":
		return []string{f.Field}
	case f.Fields != nil:
		return f.Fields
	case ofContainer:
		return []string{"image", "securityContext"}
	}
	return []string{"tolerations", "nodeSelector", "affinity"}
}
