package producer

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// The group, version and kind of a producer's document.
const (
	Group      = "podtailor.dev"
	APIVersion = Group + "/v1alpha1"
	Kind       = "PodProducer"
)

// document is a PodProducer. docs/writing-producers.md explains every field.
// When and ForEach are bare CEL; any other text may hold ${...}, and a field of
// type any is a template of free shape.
type document struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        metav1.ObjectMeta `json:"metadata"`
	Spec            spec              `json:"spec"`
}

type spec struct {
	Title   string             `json:"title"`
	Owners  []metav1.GroupKind `json:"owners"`
	Webhook *webhookSpec       `json:"webhook"`

	Evidence  Evidence       `json:"evidence"`
	Version   versionSpec    `json:"version"`
	Operator  operatorSpec   `json:"operator"`
	Types     []typeSpec     `json:"types"`
	Variables map[string]any `json:"variables"`
	Notes     []noteSpec     `json:"notes"`
	Loops     []loopSpec     `json:"loops"`
	Pods      []podSpec      `json:"pods"`
	Inject    []changeSpec   `json:"inject"`
}

// Evidence says what a producer was checked against.
type Evidence struct {
	Repository string `json:"repository,omitempty"`
	// Files are the source files that were read, at the versions in Read.
	Files []string `json:"files,omitempty"`
	Read  []string `json:"read,omitempty"`
	// Confirmed lists the versions at which the real program made the same pods.
	Confirmed []string `json:"confirmed,omitempty"`
	// Limits says what the producer cannot know.
	Limits []string `json:"limits,omitempty"`
}

type webhookSpec struct {
	Configuration     string                `json:"configuration"`
	Reinvoke          bool                  `json:"reinvoke"`
	Keys              []string              `json:"keys"`
	OrWebhook         string                `json:"orWebhook"`
	NamespaceSelector *metav1.LabelSelector `json:"namespaceSelector"`
	When              string                `json:"when"`
}

type versionSpec struct {
	Assume string `json:"assume"`
	Oldest string `json:"oldest"`
	From   []any  `json:"from"`
}

type operatorSpec struct {
	Images    []string            `json:"images"`
	Labels    []map[string]string `json:"labels"`
	Container string              `json:"container"`
	When      string              `json:"when"`
}

type typeSpec struct {
	Kind       string `json:"kind"`
	Path       string `json:"path"`
	Type       string `json:"type"`
	Schemaless bool   `json:"schemaless"`
}

type noteSpec struct {
	When       string `json:"when"`
	Severity   string `json:"severity"`
	Message    string `json:"message"`
	Hint       string `json:"hint"`
	Path       string `json:"path"`
	Containers []any  `json:"containers"`
}

type loopSpec struct {
	When string `json:"when"`
	Path string `json:"path"`
}

// changeSpec is what making a pod and injecting into one have in common.
type changeSpec struct {
	ForEach     string          `json:"forEach"`
	When        string          `json:"when"`
	Variables   map[string]any  `json:"variables"`
	Template    any             `json:"template"`
	Containers  []containerSpec `json:"containers"`
	Patch       any             `json:"patch"`
	Drop        []string        `json:"drop"`
	Notes       []noteSpec      `json:"notes"`
	Approximate []string        `json:"approximate"`
}

type podSpec struct {
	changeSpec `json:",inline"`
	Name       string          `json:"name"`
	From       string          `json:"from"`
	Count      *countSpec      `json:"count"`
	Via        string          `json:"via"`
	User       string          `json:"user"`
	Placement  []placementSpec `json:"placement"`
	Claims     []any           `json:"volumeClaimTemplates"`
}

type countSpec struct {
	Min      any       `json:"min"`
	Max      any       `json:"max"`
	Surge    any       `json:"surge"`
	StandsIn any       `json:"standsIn"`
	Shard    shardSpec `json:"shard"`
}

type shardSpec struct {
	Label string `json:"label"`
	Size  any    `json:"size"`
}

type containerSpec struct {
	ForEach   string      `json:"forEach"`
	When      string      `json:"when"`
	Name      string      `json:"name"`
	Role      string      `json:"role"`
	Position  string      `json:"position"`
	Add       any         `json:"add"`
	Append    any         `json:"append"`
	Resources []layerSpec `json:"resources"`
	Note      string      `json:"note"`
}

// placeSpec is what all settings have in common.
type placeSpec struct {
	When     string         `json:"when"`
	Object   string         `json:"object"`
	Path     string         `json:"path"`
	Encoding string         `json:"encoding"`
	Inside   string         `json:"inside"`
	Requires map[string]any `json:"requires"`
	Note     string         `json:"note"`
}

type layerSpec struct {
	placeSpec `json:",inline"`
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

type placementSpec struct {
	placeSpec `json:",inline"`
	Field     Field  `json:"field"`
	Under     string `json:"under"`
}
