package cli

import (
	"time"

	"github.com/prometheus/common/model"
	"github.com/spf13/pflag"

	"podtailor.dev/podtailor/internal/measure"
)

// addMeasureFlags adds the flags that say where measurements come from.
func addMeasureFlags(flags *pflag.FlagSet, p *measure.Prometheus) {
	p.Window = 14 * 24 * time.Hour
	flags.StringVar(&p.URL, "prometheus", "", "measure containers with the Prometheus at this `URL`")
	flags.Var((*model.Duration)(&p.Window), "window", "`duration` over which Prometheus measures, such as 36h or 30d")
	flags.StringVar(&p.TokenFile, "prometheus-token-file", "", "`file` with a bearer token for Prometheus")
	flags.StringVar(&p.CAFile, "prometheus-ca-file", "", "verify Prometheus with the certificates in this `file`")
	flags.DurationVar(&p.Timeout, "prometheus-timeout", time.Minute, "how long to wait for each query")
}
