package argocd

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"podtailor.dev/podtailor/internal/manifest"
	"podtailor.dev/podtailor/internal/result"
	"podtailor.dev/podtailor/internal/source"
	"podtailor.dev/podtailor/internal/source/limit"
	"podtailor.dev/podtailor/internal/workspace"
)

type jsonnetSpec struct {
	ExtVars []jsonnetVar `json:"extVars"`
	TLAs    []jsonnetVar `json:"tlas"`
	Libs    []string     `json:"libs"`
}

type jsonnetVar struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	Code  bool   `json:"code"`
}

// evaluate returns the objects of a Jsonnet file. What it imports goes to app.
func (a *application) evaluate(ctx context.Context, s *appSource, spec jsonnetSpec, path string, app *source.App) ([]*manifest.Object, error) {
	job := jsonnetJob{Path: path, ExtVars: slices.Clone(spec.ExtVars), TLAs: slices.Clone(spec.TLAs)}
	for _, variables := range [][]jsonnetVar{job.ExtVars, job.TLAs} {
		for i, v := range variables {
			variables[i].Value = a.expand(s, v.Value)
		}
	}
	output, err := runEvaluator(ctx, job, func(from, name string) jsonnetFile {
		file := s.importFile(spec.Libs, from, name)
		if file.Failure == "" {
			app.Reads = append(app.Reads, file.Path)
		}
		return file
	})
	if strings.HasPrefix(output, "[") {
		output = `{"apiVersion": "v1", "kind": "List", "items": ` + output + "}"
	}
	name := s.tree.Name(path)
	objects, errRead := manifest.Read(name, []byte(output))
	if err = cmp.Or(err, errRead); err != nil {
		s.tree.Files.Note(workspace.Unsteady, "") // It may have run out of time or memory.
		return nil, fmt.Errorf("evaluate %q: %w", name, err)
	}
	for i, object := range objects {
		objects[i] = manifest.New(object.Object, result.Origin{File: name})
	}
	return objects, nil
}

// importFile looks beside the file that imports, then in the libraries from last to
// first, then in the source's directory.
func (s *appSource) importFile(libs []string, from, name string) jsonnetFile {
	paths := []string{name}
	if from != "" {
		paths[0] = filepath.Join(filepath.Dir(from), name)
	}
	for _, lib := range slices.Backward(libs) {
		paths = append(paths, filepath.Join(s.tree.Root, lib, name))
	}
	var failure error
	for _, path := range append(paths, filepath.Join(s.dir, name)) {
		data, err := s.tree.Read(path)
		if err == nil {
			return jsonnetFile{Path: path, Data: data}
		}
		if failure == nil || errors.Is(failure, fs.ErrNotExist) {
			failure = err
		}
	}
	return jsonnetFile{Failure: failure.Error()}
}

// runEvaluator starts this program again for a job, and answers its wishes for files.
func runEvaluator(ctx context.Context, job jsonnetJob, find func(from, name string) jsonnetFile) (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", err
	}
	var complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, program, evaluatorFlag)
	cmd.Stderr = &complaint
	stdin, errIn := cmd.StdinPipe()
	stdout, errOut := cmd.StdoutPipe()
	if err := cmp.Or(errIn, errOut, cmd.Start()); err != nil {
		return "", err
	}
	to, from := gob.NewEncoder(stdin), gob.NewDecoder(stdout)
	var reply jsonnetReply
	// A child that has given up takes no file, but its last word is still to be read.
	for _ = to.Encode(job); err == nil && !reply.Done; {
		reply = jsonnetReply{}
		if err = from.Decode(&reply); err == nil && !reply.Done {
			_ = to.Encode(find(reply.From, reply.Import))
		}
	}
	errExit := cmd.Wait()
	switch text := complaint.String(); {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case reply.Failure != "":
		return "", errors.New(reply.Failure)
	case reply.Done:
		return reply.Output, nil
	case strings.Contains(text, "stack overflow"):
		return "", fmt.Errorf("%w of nested calls: a function calls itself without end", limit.ErrExceeded)
	case strings.Contains(text, "out of memory"), strings.Contains(text, "cannot allocate memory"):
		return "", fmt.Errorf("%w of %d MiB of memory", limit.ErrExceeded, limit.MaxMemory>>20)
	}
	return "", cmp.Or(errExit, err)
}
