package webhook

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

// The values of the result label.
const (
	resultPatched   = "patched"
	resultUnchanged = "unchanged"
	resultSkipped   = "skipped"
	resultFailed    = "failed"
	resultUnread    = "unread"
)

type handlerMetrics struct {
	requests *prometheus.CounterVec
	duration prometheus.Histogram
	warnings prometheus.Counter
}

func newHandlerMetrics() *handlerMetrics {
	m := &handlerMetrics{
		requests: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "podtailor_webhook_requests_total",
			Help: "Calls of the webhook. After failed and unread, the pod was admitted without its profiles.",
		}, []string{"result"}),
		duration: prometheus.NewHistogram(prometheus.HistogramOpts{
			Name:    "podtailor_webhook_request_duration_seconds",
			Help:    "Time to answer a call.",
			Buckets: []float64{.00025, .0005, .001, .0025, .005, .025, .1, .5, 2.5},
		}),
		warnings: prometheus.NewCounter(prometheus.CounterOpts{
			Name: "podtailor_webhook_warnings_total",
			Help: "Warnings about profiles and annotations sent to clients.",
		}),
	}
	// An alert on an increase misses the first event of a series that was absent.
	for _, result := range []string{resultPatched, resultUnchanged, resultSkipped, resultFailed, resultUnread} {
		m.requests.WithLabelValues(result)
	}
	return m
}

func (m *handlerMetrics) observe(result string, took time.Duration) {
	m.requests.WithLabelValues(result).Inc()
	m.duration.Observe(took.Seconds())
}

func (m *handlerMetrics) Describe(to chan<- *prometheus.Desc) { prometheus.DescribeByCollect(m, to) }

func (m *handlerMetrics) Collect(to chan<- prometheus.Metric) {
	m.requests.Collect(to)
	m.duration.Collect(to)
	m.warnings.Collect(to)
}

func (c *cachedCluster) Describe(to chan<- *prometheus.Desc) { prometheus.DescribeByCollect(c, to) }

func (c *cachedCluster) Collect(to chan<- prometheus.Metric) {
	desc := prometheus.NewDesc("podtailor_profiles", "Profiles of both kinds. An invalid one is ignored.", []string{"state"}, nil)
	valid, invalid := c.count()
	to <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(valid), "valid")
	to <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(invalid), "invalid")
}
