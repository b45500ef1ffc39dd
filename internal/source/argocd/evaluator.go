package argocd

import (
	"context"
	"encoding/gob"
	"errors"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"text/template"

	"github.com/google/go-jsonnet"

	"podtailor.dev/podtailor/internal/source/limit"
)

// evaluatorFlag starts this program as the child that evaluates one Jsonnet file.
// The interpreter can neither be stopped nor kept from exhausting stack or memory.
const evaluatorFlag = "--evaluate-jsonnet"

// jsonnetJob is the first thing that the child is sent.
type jsonnetJob struct {
	Path          string
	ExtVars, TLAs []jsonnetVar
}

// jsonnetReply is either the child's wish for a file, or its last word.
type jsonnetReply struct {
	From, Import    string
	Done            bool
	Output, Failure string
}

// jsonnetFile answers such a wish.
type jsonnetFile struct {
	Path    string
	Data    []byte
	Failure string
}

// ServeJsonnet does the work of that child if this process is one, and reports
// whether it is. A program that renders Applications must call it first.
func ServeJsonnet() bool {
	if !slices.Equal(os.Args[1:], []string{evaluatorFlag}) {
		return false
	}
	debug.SetMaxStack(limit.MaxMemory / 2)
	p := &parent{in: gob.NewDecoder(os.Stdin), out: gob.NewEncoder(os.Stdout), loaded: map[string]jsonnet.Contents{}}
	reply := jsonnetReply{Done: true}
	var output string
	if err := limit.Run(context.Background(), func(template.FuncMap) (err error) {
		output, err = p.evaluate()
		return err
	}); err != nil {
		reply.Failure = strings.Join(strings.Fields(err.Error()), " ")
	} else {
		reply.Output = output
	}
	_ = p.out.Encode(reply) // Nobody is left to tell.
	return true
}

// parent is the child's only way to files.
type parent struct {
	in     *gob.Decoder
	out    *gob.Encoder
	loaded map[string]jsonnet.Contents
}

func (p *parent) evaluate() (string, error) {
	var job jsonnetJob
	if err := p.in.Decode(&job); err != nil {
		return "", err
	}
	vm := jsonnet.MakeVM()
	vm.Importer(p)
	vm.SetTraceOut(io.Discard)
	set := func(variables []jsonnetVar, asText, asCode func(name, value string)) {
		for _, v := range variables {
			if v.Code {
				asCode(v.Name, v.Value)
			} else {
				asText(v.Name, v.Value)
			}
		}
	}
	set(job.ExtVars, vm.ExtVar, vm.ExtCode)
	set(job.TLAs, vm.TLAVar, vm.TLACode)
	output, err := vm.EvaluateFile(job.Path)
	if len(output) > limit.MaxOutput {
		return "", limit.ErrOutput
	}
	return output, err
}

// Import implements jsonnet.Importer, which must give the same Contents each time.
func (p *parent) Import(from, name string) (jsonnet.Contents, string, error) {
	var file jsonnetFile
	err := p.out.Encode(jsonnetReply{From: from, Import: name})
	if err == nil {
		err = p.in.Decode(&file)
	}
	if file.Failure != "" {
		err = errors.New(file.Failure)
	}
	if _, ok := p.loaded[file.Path]; !ok {
		p.loaded[file.Path] = jsonnet.MakeContentsRaw(file.Data)
	}
	return p.loaded[file.Path], file.Path, err
}
