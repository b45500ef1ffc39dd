package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"podtailor.dev/podtailor/internal/fieldpath"
	"podtailor.dev/podtailor/internal/kube"
	"podtailor.dev/podtailor/internal/learn"
	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/producer"
	"podtailor.dev/podtailor/internal/rules"
	"podtailor.dev/podtailor/internal/workspace"
)

const exportAdvice = "export your resources with `kubectl get -A -o yaml KIND,deploy,sts,ds,rs,jobs,cronjobs,pods,ns,mutatingwebhookconfigurations`"

func newLearnCommand() *cobra.Command {
	var cluster clusterFlags
	var versions map[string]string
	cmd := &cobra.Command{
		Use:   "learn [FILE...]",
		Short: "Write producers for the operators and injectors that a cluster runs",
		Long: `Write a PodProducer for each operator and injector that podtailor does not know,
by studying the pods and containers that it has created.

Each FILE is the output of kubectl get -o yaml. Without a file, the current cluster
is read. Environment variables and arguments are never copied.`,
		Example: `  podtailor learn > rules/learnt.yaml
  podtailor check . --rules rules/

  # From a dump, for an operator whose kind is Cache
  kubectl get -A -o yaml caches,deploy,sts,ds,rs,jobs,cronjobs,pods > dump.yaml
  podtailor learn dump.yaml`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			objects, hidden, err := readExamples(cmd, paths, &cluster)
			if err != nil {
				return err
			}
			catalogue, err := producer.Load(rules.New(objects...), versions, kube.EmbeddedVersion)
			if err != nil {
				return err
			}
			learnt, err := learn.From(objects, catalogue)
			if err != nil {
				return err
			}
			for _, text := range slices.Concat(hidden, learnt.Skipped) {
				printError(cmd.ErrOrStderr(), "warning: "+text)
			}
			if len(learnt.Known) > 0 {
				printError(cmd.ErrOrStderr(), "there are producers already for "+strings.Join(learnt.Known, ", ")+"; --producer NAME=off learns one all the same")
			} else if len(learnt.Text) == 0 {
				return errors.New("nothing to learn from: no custom resource owns a workload, and no pod has an injected container; " + exportAdvice)
			}
			_, err = cmd.OutOrStdout().Write(learnt.Text)
			return err
		},
	}
	cmd.Flags().StringToStringVar(&versions, "producer", nil, "disable a built-in producer, as in `NAME=off`; repeats")
	cluster.add(cmd)
	return cmd
}

// readExamples reads dumps, or else the cluster. hidden says what could not be read of that.
func readExamples(cmd *cobra.Command, paths []string, cluster *clusterFlags) (objects []*manifest.Object, hidden []string, err error) {
	if len(paths) > 0 {
		objects, err = readObjects(workspace.New(cmd.InOrStdin()), filesIn(paths)...)
		return objects, nil, err
	}
	progress := startProgress(cmd.ErrOrStderr(), "reading the cluster")
	defer progress.stop()
	client, err := cluster.connect(cmd.Context())
	if err != nil {
		return nil, nil, err
	}
	objects, hidden, err = client.Examples(cmd.Context(), nil)
	for i, kind := range hidden {
		hidden[i] = "the cluster does not let you list " + kind
	}
	return objects, hidden, err
}

// filesIn puts the YAML and JSON files of each directory in its place.
func filesIn(paths []string) (files []string) {
	for _, path := range paths {
		entries, err := os.ReadDir(path)
		if err != nil { // reading it as a file tells what is wrong
			files = append(files, path)
		}
		for _, entry := range entries {
			if slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(entry.Name())) {
				files = append(files, filepath.Join(path, entry.Name()))
			}
		}
	}
	return files
}

func readObjects(files *workspace.Files, paths ...string) (objects []*manifest.Object, err error) {
	for _, path := range paths {
		data, err := files.Read(path)
		if err != nil {
			return nil, fmt.Errorf("read %q: %w", path, err)
		}
		found, err := manifest.Read(path, data)
		if err != nil {
			return nil, fmt.Errorf("read %q: %w", path, err)
		}
		for _, o := range found {
			at := fieldpath.Keys("spec", "replicas")
			value, _ := at.Get(o.Object)
			if _, whole := value.(int64); value != nil && !whole && learn.IsWorkload(o) {
				return nil, o.Errorf(at, "spec.replicas must be a whole number, without quotes or a point")
			}
		}
		objects = append(objects, found...)
	}
	return objects, nil
}
