package measure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/prometheus/client_golang/api"
	promv1 "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/common/model"
	"k8s.io/client-go/transport"
)

// Prometheus says which server to ask, and about what period.
type Prometheus struct {
	URL               string
	TokenFile, CAFile string
	Window            time.Duration
	// Timeout is for each query.
	Timeout time.Duration
}

// client asks one server, always about the same moment.
type client struct {
	Prometheus
	api promv1.API
	now time.Time
	// name is the URL without what could be a credential.
	name string
}

func (p Prometheus) connect() (*client, error) {
	address, err := url.Parse(p.URL)
	switch {
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		return nil, errors.New("--prometheus: give a URL such as http://localhost:9090")
	case p.Window < time.Hour:
		return nil, errors.New("--window: give an hour or more, as in 14d")
	}
	trips, err := transport.New(&transport.Config{BearerTokenFile: p.TokenFile, TLS: transport.TLSConfig{CAFile: p.CAFile}})
	if err != nil {
		return nil, fmt.Errorf("--prometheus: %w", err)
	}
	// A redirect would take the token along.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	connection, err := api.NewClient(api.Config{Address: p.URL, Client: &http.Client{Transport: trips, CheckRedirect: stay}})
	return &client{p, promv1.NewAPI(connection), time.Now(), address.Scheme + "://" + address.Host + address.Path}, err
}

// workloadContainer is the labels that every answer has.
type workloadContainer struct{ workload, container string }

// ask runs one query. An answer with warnings may lack series, and so a peak.
func (c *client) ask(ctx context.Context, query string) (map[workloadContainer]float64, error) {
	limited, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	answer, warnings, err := c.api.Query(limited, query, c.now)
	vector, isVector := answer.(model.Vector)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err // its URL may hold a credential, or the whole query
	}
	switch refusal, _ := errors.AsType[*promv1.Error](err); {
	case err != nil && limited.Err() != nil:
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("it did not answer within %s; give a shorter --window, or a longer --prometheus-timeout", c.Timeout))
	case refusal != nil && refusal.Type == promv1.ErrClient:
		return nil, fmt.Errorf("%s; check the URL, and whether it needs --prometheus-token-file", refusal.Msg)
	case err != nil:
		return nil, err
	case len(warnings) > 0:
		return nil, fmt.Errorf("its answer may be incomplete: %s", warnings[0])
	case !isVector || slices.Contains(vector, nil):
		return nil, errors.New("its answer is no list of series")
	}
	values := map[workloadContainer]float64{}
	for _, sample := range vector {
		// This leaves out NaN and infinities, and what no quantity could hold with its headroom.
		if value := float64(sample.Value); value >= 0 && value < math.MaxInt64/2e3 {
			values[workloadContainer{string(sample.Metric["workload"]), string(sample.Metric["container"])}] = value
		}
	}
	return values, nil
}
