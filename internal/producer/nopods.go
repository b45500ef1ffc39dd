package producer

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// MakesNoPods reports whether a custom kind is known to cause no pod.
func MakesNoPods(kind schema.GroupKind) bool {
	if kinds, listed := podlessKinds[kind.Group]; listed {
		return kinds == "*" || slices.Contains(strings.Fields(kinds), kind.Kind)
	}
	return false
}

// podlessKinds holds, by group, its kinds that make no pods, or * for all.
// Gateways and Certificates are absent: some controllers make pods for them.
var podlessKinds = map[string]string{
	"acid.zalan.do":                  "OperatorConfiguration PostgresTeam",
	"argoproj.io":                    "AppProject AnalysisTemplate ClusterAnalysisTemplate ClusterWorkflowTemplate WorkflowTemplate",
	"autoscaling.k8s.io":             "VerticalPodAutoscaler VerticalPodAutoscalerCheckpoint",
	"barmancloud.cnpg.io":            "ObjectStore",
	"bitnami.com":                    "SealedSecret",
	"cert-manager.io":                "ClusterIssuer Issuer",
	"cilium.io":                      "*",
	"clickhouse.altinity.com":        "ClickHouseInstallationTemplate ClickHouseOperatorConfiguration",
	"cloud.google.com":               "BackendConfig ComputeClass",
	"config.gatekeeper.sh":           "*",
	"configuration.konghq.com":       "*",
	"constraints.gatekeeper.sh":      "*",
	"crd.projectcalico.org":          "*",
	"dapr.io":                        "*",
	"elbv2.k8s.aws":                  "*",
	"expansion.gatekeeper.sh":        "*",
	"extensions.istio.io":            "*",
	"external-secrets.io":            "*",
	"externaldns.k8s.io":             "*",
	"gateway.networking.k8s.io":      "BackendTLSPolicy GatewayClass GRPCRoute HTTPRoute ReferenceGrant TCPRoute TLSRoute UDPRoute",
	"generators.external-secrets.io": "*",
	"grafana.integreatly.org":        "GrafanaAlertRuleGroup GrafanaContactPoint GrafanaDashboard GrafanaDatasource GrafanaFolder",
	"iam.services.k8s.aws":           "*",
	"image.toolkit.fluxcd.io":        "*",
	"kafka.strimzi.io":               "KafkaConnector KafkaRebalance KafkaTopic KafkaUser",
	"karpenter.k8s.aws":              "*",
	"karpenter.sh":                   "*",
	"keda.sh":                        "ClusterTriggerAuthentication ScaledObject TriggerAuthentication",
	"kyverno.io":                     "*",
	"linkerd.io":                     "ServiceProfile",
	"metallb.io":                     "*",
	"monitoring.coreos.com":          "AlertmanagerConfig PodMonitor Probe PrometheusRule ScrapeConfig ServiceMonitor",
	"monitoring.googleapis.com":      "ClusterPodMonitoring ClusterRules PodMonitoring Rules",
	"mutations.gatekeeper.sh":        "*",
	"networking.gke.io":              "*",
	"networking.istio.io":            "*",
	"notification.toolkit.fluxcd.io": "*",
	"opentelemetry.io":               "Instrumentation",
	"operator.skywalking.apache.org": "JavaAgent SwAgent",
	"operator.victoriametrics.com":   "VMNodeScrape VMPodScrape VMProbe VMRule VMServiceScrape VMStaticScrape",
	"podtailor.dev":                  "*",
	"policies.kyverno.io":            "*",
	"policy.linkerd.io":              "*",
	"postgresql.cnpg.io":             "Backup ClusterImageCatalog Database DatabaseRole FailoverQuorum ImageCatalog Publication ScheduledBackup Subscription",
	"projectcalico.org":              "*",
	"projectcontour.io":              "HTTPProxy TLSCertificateDelegation",
	"rabbitmq.com":                   "Binding Exchange Federation Permission Policy Queue Shovel User Vhost",
	"route.openshift.io":             "*",
	"secrets-store.csi.x-k8s.io":     "*",
	"secrets.hashicorp.com":          "*",
	"security.istio.io":              "*",
	"security.openshift.io":          "SecurityContextConstraints",
	"snapshot.storage.k8s.io":        "*",
	"source.toolkit.fluxcd.io":       "*",
	"telemetry.istio.io":             "*",
	"templates.gatekeeper.sh":        "*",
	"traefik.containo.us":            "*",
	"traefik.io":                     "*",
	"trust.cert-manager.io":          "*",
	"velero.io":                      "BackupStorageLocation VolumeSnapshotLocation",
	"vpcresources.k8s.aws":           "*",
	"workload.linkerd.io":            "ExternalWorkload",
}
