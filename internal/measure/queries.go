package measure

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/prometheus/common/model"
	"golang.org/x/sync/errgroup"

	"podtailor.dev/podtailor/internal/check"
	"podtailor.dev/podtailor/internal/result"
)

// parallelQueries keeps the load on a shared server modest.
const parallelQueries = 4

// addSeries asks a fixed number of queries for each namespace.
func (m *Measurements) addSeries(ctx context.Context, pods []*check.Pod, p Prometheus) error {
	c, err := p.connect()
	if err != nil {
		return err
	}
	byNamespace := map[string]workloads{}
	for _, pod := range pods {
		r, names := &pod.Result, namesOf(pod)
		if other := pods[0].Result.Cluster; r.Cluster != other {
			return fmt.Errorf("--prometheus measures one cluster, and the inputs have pods in %q and %q; choose one with --cluster", other, r.Cluster)
		}
		if byNamespace[r.Namespace] == nil {
			byNamespace[r.Namespace] = workloads{}
		}
		byNamespace[r.Namespace][names.suffix] = append(byNamespace[r.Namespace][names.suffix], names.prefix)
	}
	var mu sync.Mutex
	answers := map[string]map[workloadContainer]series{}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelQueries)
	for _, namespace := range slices.Sorted(maps.Keys(byNamespace)) {
		group.Go(func() error {
			answer, err := c.namespace(ctx, namespace, byNamespace[namespace])
			mu.Lock()
			defer mu.Unlock()
			answers[namespace] = answer
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return fmt.Errorf("ask Prometheus at %s: %w", c.name, err)
	}
	var unseen []string
	for _, pod := range pods {
		r := &pod.Result
		label := byNamespace[r.Namespace].label(namesOf(pod))
		for _, container := range r.Containers {
			measured := answers[r.Namespace][workloadContainer{label, container.Name}].sizes(p.Window, container.Resources.Limits.Memory().AsApproximateFloat64())
			// An init container is seldom there for a scrape.
			if m.add(idOf(r, container.Name), measured); (measured.CPU == "" || measured.Memory == "") && container.Role != result.Init {
				unseen = append(unseen, fmt.Sprintf("%s of %s/%s", container.Name, r.Namespace, r.Name))
			}
		}
	}
	if n := len(unseen); n > 0 {
		if n > 3 {
			unseen = append(unseen[:3], fmt.Sprintf("and %d more", n-3))
		}
		m.Notes = append(m.Notes, fmt.Sprintf("Prometheus has no series of CPU or of memory in the last %s for container %s", model.Duration(p.Window), strings.Join(unseen, ", ")))
	}
	return nil
}

// namespace reads cAdvisor's series, and those of kube-state-metrics for kills.
func (c *client) namespace(ctx context.Context, namespace string, w workloads) (map[workloadContainer]series, error) {
	var failure error
	ask := func(format string, args ...any) (values map[workloadContainer]float64) {
		if failure == nil {
			values, failure = c.ask(ctx, fmt.Sprintf(format, args...))
		}
		return values
	}
	metric := func(name, more string) string {
		return fmt.Sprintf(`%s{namespace=%s,container!="",container!="POD"%s}`, name, strconv.Quote(namespace), more)
	}
	window := model.Duration(c.Window)
	peak := func(metric string, over any) string { return fmt.Sprintf("max_over_time(%s[%v])", metric, over) }
	memory := metric("container_memory_working_set_bytes", "")

	memPeaks := ask("%s", w.byContainer(peak(memory, window)))
	hours := ask("count_over_time((%s)[%s:1h])", w.byContainer(peak(memory, "1h")), window)
	killed := fmt.Sprintf("(max by (pod, container) (%s or %s) > bool 0) > 0",
		peak(metric("kube_pod_container_status_last_terminated_reason", `,reason="OOMKilled"`), window), peak(metric("container_oom_events_total", ""), window))
	limits := peak(metric("kube_pod_container_resource_limits", `,resource="memory"`), window)
	kills := ask("%s", w.byContainer(fmt.Sprintf("((%s and on (pod, container) (%s)) or (%s))", limits, killed, killed)))
	// A rate needs two samples, and a store for long periods may keep few.
	var cpus, cpuPeaks map[workloadContainer]float64
	for _, span := range []string{"5m", "20m", "3h"} {
		busiest := w.byContainer(fmt.Sprintf("rate(%s[%s])", metric("container_cpu_usage_seconds_total", ""), span))
		if cpus = ask("quantile_over_time(%g, (%s)[%s:5m])", cpuPercentile/100.0, busiest, window); len(cpus) > 0 || len(memPeaks) == 0 {
			cpuPeaks = ask("max_over_time((%s)[%s:5m])", busiest, window)
			break
		}
	}
	all := map[workloadContainer]series{}
	for _, id := range slices.AppendSeq(slices.Collect(maps.Keys(cpus)), maps.Keys(memPeaks)) {
		cpu, hasCPU := cpus[id]
		all[id] = series{hasCPU: hasCPU, cpu: cpu, cpuPeak: cpuPeaks[id], memPeak: memPeaks[id], hours: hours[id], killedAt: kills[id]}
	}
	return all, failure
}
