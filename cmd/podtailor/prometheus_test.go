package main

import (
	"bytes"
	"encoding/binary"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"maps"
	"math"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestPrometheusAnswers uses servers that answer badly, or only count.
func TestPrometheusAnswers(t *testing.T) {
	var queries atomic.Int64
	answer := func(w http.ResponseWriter, r *http.Request) {
		switch first, _, _ := strings.Cut(r.URL.Path[1:], "/"); {
		case r.ParseForm() != nil:
		case first == "slow":
			<-r.Context().Done()
		case r.TLS != nil && r.Header.Get("Authorization") != "Bearer sesame":
			w.WriteHeader(http.StatusUnauthorized)
		default:
			queries.Add(1)
			_, _ = fmt.Fprint(w, `{"status":"success","data":{"resultType":"vector","result":[{"metric":{"workload":"w0/0","container":"app"},"value":[0,"NaN"]}]}}`)
		}
	}
	open, guarded, down := httptest.NewServer(http.HandlerFunc(answer)), httptest.NewUnstartedServer(http.HandlerFunc(answer)), httptest.NewServer(nil)
	guarded.Config.ErrorLog = log.New(io.Discard, "", 0)
	guarded.StartTLS()
	t.Cleanup(open.Close)
	t.Cleanup(guarded.Close)
	down.Close()
	var many strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&many, "---\n{apiVersion: v1, kind: Pod, metadata: {name: w%d, namespace: n%d}, spec: {containers: [{name: app, image: app}]}}\n", i, i%4)
	}
	testscript.Run(t, testscript.Params{
		Files: []string{"testdata/prometheus/answers.txtar"},
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, "HOME="+env.WorkDir, "OPEN="+open.URL, "GUARDED="+guarded.URL, "DOWN="+down.URL)
			if err := os.WriteFile(filepath.Join(env.WorkDir, "many.yaml"), []byte(many.String()), 0o600); err != nil {
				return err
			}
			return os.WriteFile(filepath.Join(env.WorkDir, "ca.pem"), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: guarded.Certificate().Raw}), 0o600)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits,
			// queries prints how many were asked since it last did.
			"queries": func(ts *testscript.TestScript, _ bool, _ []string) { _, _ = fmt.Fprintln(ts.Stdout(), queries.Swap(0)) },
		},
	})
}

// TestRealPrometheus loads two weeks of series with known percentiles.
func TestRealPrometheus(t *testing.T) {
	url := startPrometheus(t)
	const day, step, mebibyte = 24 * time.Hour, 2 * time.Minute, 1 << 20
	// Each uses its cores, but four times that in the first half hour of a day, which is 2% of the time.
	containers := []struct {
		pod, name     string
		from, to      time.Duration
		cores, memory float64
		killedAt      float64
	}{
		{"shop-web-5d8f7b9c6-x2x4z", "app", 0, 7 * day, 0.2, 400, 0},
		{"shop-web-7c9d4f6b8-k8s2q", "app", 7 * day, 14 * day, 0.2, 300, 0},
		{"shop-web-7c9d4f6b8-m4n5p", "app", 7 * day, 14 * day, 0.1, 300, 0},
		{"shop-web-7c9d4f6b8-k8s2q", "daprd", 7 * day, 14 * day, 0.03, 40, 0},
		{"shop-web-worker-b7x2q", "app", 0, 14 * day, 3, 9000, 0},
		{"prometheus-main-0", "prometheus", 0, 14 * day, 0.5, 700, 1000},
		{"shop-new-0", "app", 14*day - 3*time.Hour, 14 * day, 0.05, 100, 0},
	}
	start, seconds := time.Now().Add(-14*day), make([]float64, len(containers))
	var batch []byte
	for at := time.Duration(0); at < 14*day; at += step {
		for i, c := range containers {
			if at < c.from || at >= c.to {
				continue
			}
			add := func(name string, value float64, more ...string) {
				labels := map[string]string{"__name__": name, "namespace": "shop", "pod": c.pod, "container": c.name}
				if len(more) > 0 {
					labels[more[0]] = more[1]
				}
				batch = append(batch, sample(labels, value, start.Add(at))...)
			}
			cores, memory := c.cores, c.memory/2
			if at%day < 30*time.Minute || c.to-c.from < day {
				cores, memory = 4*cores, c.memory
			}
			seconds[i] += cores * step.Seconds()
			add("container_cpu_usage_seconds_total", seconds[i])
			add("container_memory_working_set_bytes", memory*mebibyte)
			if c.killedAt > 0 && at/day == 3 {
				add("kube_pod_container_status_last_terminated_reason", 1, "reason", "OOMKilled")
				add("kube_pod_container_resource_limits", c.killedAt*mebibyte, "resource", "memory")
			}
		}
		if (at+step)%(30*time.Minute) == 0 {
			remoteWrite(t, url, batch)
			batch = nil
		}
	}
	testscript.Run(t, testscript.Params{
		Files: []string{"testdata/prometheus/sizes.txtar"}, UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, "HOME="+env.WorkDir, "URL="+url)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

func startPrometheus(t *testing.T) string {
	program, err := exec.LookPath("prometheus")
	if err != nil || testing.Short() {
		t.Skip("prometheus is not on PATH, or the run is short")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := listener.Addr().String()
	_ = listener.Close()
	server := exec.CommandContext(t.Context(), program, "--config.file="+os.DevNull, "--web.listen-address="+address, "--storage.tsdb.path="+t.TempDir(),
		"--web.enable-remote-write-receiver", "--storage.tsdb.min-block-duration=30d", "--storage.tsdb.max-block-duration=30d", "--storage.tsdb.retention.time=60d")
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	for range 600 {
		if response, err := http.Get("http://" + address + "/-/ready"); err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK {
			return "http://" + address
		}
		time.Sleep(100 * time.Millisecond)
	}
	t.Fatal("prometheus did not start")
	return ""
}

// sample is one series of a remote write request, as a protocol buffer.
func sample(labels map[string]string, value float64, at time.Time) []byte {
	field := func(number byte, data []byte) []byte {
		return append(binary.AppendUvarint([]byte{number<<3 | 2}, uint64(len(data))), data...)
	}
	var series []byte
	for _, name := range slices.Sorted(maps.Keys(labels)) {
		series = append(series, field(1, append(field(1, []byte(name)), field(2, []byte(labels[name]))...))...)
	}
	point := binary.LittleEndian.AppendUint64([]byte{1<<3 | 1}, math.Float64bits(value))
	point = binary.AppendUvarint(append(point, 2<<3), uint64(at.UnixMilli()))
	return field(1, append(series, field(2, point)...))
}

func remoteWrite(t *testing.T, url string, request []byte) {
	// This is Snappy's format for one stretch of bytes that is not compressed.
	body := binary.LittleEndian.AppendUint32(append(binary.AppendUvarint(nil, uint64(len(request))), 63<<2), uint32(len(request)-1))
	response, err := http.Post(url+"/api/v1/write", "application/x-protobuf", bytes.NewReader(append(body, request...)))
	if err != nil {
		t.Fatal(err)
	}
	if _ = response.Body.Close(); response.StatusCode != http.StatusNoContent {
		t.Fatalf("remote write: %s", response.Status)
	}
}
