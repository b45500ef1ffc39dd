package measure

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/api"
	promv1 "github.com/prometheus/client_golang/api/prometheus/v1"
	corev1 "k8s.io/api/core/v1"

	"podtailor.dev/podtailor/internal/quantity"
)

// answer is a server that says the same to every query.
type answer string

func (a answer) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(string(a)))}, nil
}

// Whatever Prometheus answers, a size covers the use, and no limit is below its request.
func FuzzAnswer(f *testing.F) {
	for _, value := range []string{"0.25", "0", "NaN", "-1", "9e15", "268435456"} {
		f.Add(`{"status":"success","data":{"resultType":"vector","result":[{"metric":{"workload":"web","container":"app"},"value":[1,"` + value + `"]}]}}`)
	}
	f.Add(`{"status":"success","data":{"resultType":"vector","result":[null]}}`)
	f.Add(`{"status":"error","errorType":"bad_data","error":"no"}`)
	f.Fuzz(func(t *testing.T, body string) {
		connection, err := api.NewClient(api.Config{Address: "http://127.0.0.1", RoundTripper: answer(body)})
		if err != nil {
			t.Fatal(err)
		}
		c := &client{Prometheus: Prometheus{Window: 14 * 24 * time.Hour, Timeout: time.Minute}, api: promv1.NewAPI(connection)}
		all, _ := c.namespace(t.Context(), "shop", workloads{"": {"web"}})
		for _, s := range all {
			sizes := s.sizes(c.Window, 0).Sizes
			for name, use := range map[corev1.ResourceName]float64{corev1.ResourceCPU: s.cpu, corev1.ResourceMemory: s.memPeak} {
				request, measured := sizes[quantity.Request(name)]
				limit := sizes[quantity.Limit(name)].Value
				if measured && (request.Value.Sign() <= 0 || request.Value.AsApproximateFloat64() < use*0.999 || limit.Cmp(request.Value) < 0) {
					t.Errorf("a use of %g gives %s a request of %s and a limit of %s", use, name, &request.Value, &limit)
				}
			}
		}
	})
}
