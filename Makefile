# One set of build flags everywhere, so that every target and both modules share
# one build cache. `make vet` does the vetting that go test would repeat.
export CGO_ENABLED := 0
export GOFLAGS := -buildvcs=false -trimpath -gcflags=all=-dwarf=false -vet=off

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
LDFLAGS := -s -w -X podtailor.dev/podtailor/internal/version.release=$(VERSION)
BIN := $(CURDIR)/bin
TOOLS := $(CURDIR)/.tools
PREFIX ?= $(HOME)/.local
# It lists the skipped tests, and fails on those that EXPECTED_SKIPS, if set, does not.
GOTEST := go run ./tools/gotest -expected '$(EXPECTED_SKIPS)'

.DEFAULT_GOAL := help
.NOTPARALLEL:
.PHONY: help build podtailor install demo test vet lint e2e e2e-quick servers bench generate clean

help: ## List the targets
	@grep -hE '^[a-z0-9-]+:.*## ' $(MAKEFILE_LIST) | sed -E 's/:.*## /\t/' | expand -t 16

podtailor:
	go build -ldflags '$(LDFLAGS)' -o '$(BIN)/' ./cmd/podtailor

build: podtailor ## Build podtailor, podtailor-kyverno and podtailor-webhook into bin/
	go build -ldflags '$(LDFLAGS)' -o '$(BIN)/' ./cmd/podtailor-webhook
	go -C kyverno build -ldflags '$(LDFLAGS)' -o '$(BIN)/podtailor-kyverno' .

install: build ## Install the programs and the kubectl plugin into PREFIX/bin (default ~/.local)
	mkdir -p '$(PREFIX)/bin'
	install -m 0755 '$(BIN)/podtailor' '$(BIN)/podtailor-kyverno' '$(BIN)/podtailor-webhook' '$(PREFIX)/bin/'
	ln -sf podtailor '$(PREFIX)/bin/kubectl-podtailor'

# The example is meant to be refused, so exit code 1 is success.
demo: podtailor ## Check the example chart against the example rules; needs no cluster
	bin/podtailor check examples/shop -n shop -f examples/values.yaml --rules examples/rules; test $$? = 1

test: build ## Run the tests that need no server
	PATH='$(BIN):$(SERVERS)':"$$PATH" $(GOTEST) go test -json $$(go list ./... | grep -vE '/test/(e2e|cluster)$$')
	$(GOTEST) go -C kyverno test -json ./...

vet: ## Run go vet on both modules
	go vet ./...
	go -C kyverno vet ./...

lint: ## Run golangci-lint on both modules
	scripts/install-tools '$(TOOLS)/lint' golangci-lint=2.12
	'$(TOOLS)/lint/bin/golangci-lint' run
	cd kyverno && '$(TOOLS)/lint/bin/golangci-lint' run

SERVERS := $(or $(KUBEBUILDER_ASSETS),$(TOOLS)/servers/bin)
HELM3 := $(or $(PODTAILOR_HELM3),$(TOOLS)/deployers/bin/helm)
WITH_SERVERS := KUBEBUILDER_ASSETS='$(SERVERS)' PODTAILOR_HELM3='$(HELM3)' PATH='$(SERVERS):$(BIN)':"$$PATH":'$(TOOLS)/deployers/bin'

servers:
ifndef KUBEBUILDER_ASSETS
	scripts/install-tools '$(TOOLS)/servers' etcd kubernetes-server=1.34 kubernetes-client=1.34 kubernetes-helm=4 prometheus
endif
ifndef PODTAILOR_HELM3
	scripts/install-tools '$(TOOLS)/deployers' kubernetes-helm=3.19.0 kustomize=5.8
endif

e2e: build servers ## Test against a real API server, controller manager and scheduler on loopback
	$(WITH_SERVERS) PODTAILOR_E2E_CASES=$${PODTAILOR_E2E_CASES:-2000} $(GOTEST) go test -json -count=1 -timeout 60m ./test/e2e ./test/cluster
	$(WITH_SERVERS) go test -timeout 60m -run TestFixChartRefusals ./test/corpus

e2e-quick: build servers ## The part of e2e that CI runs
	$(WITH_SERVERS) $(GOTEST) go test -json -count=1 -short -timeout 20m ./test/e2e ./test/cluster
	$(WITH_SERVERS) go test -run TestFixChartRefusals ./test/corpus

BENCH ?= .
bench: build servers ## Measure podtailor beside its peers on PATH; BENCH picks benchmarks
	$(WITH_SERVERS) go test -run '^$$' -bench '$(BENCH)' -timeout 120m ./test/bench

generate: generate-crds ## Regenerate the CRDs and the reference pages
	go test ./cmd/podtailor -run TestReference -update
	go test ./internal/producer -run Reference -update

clean: ## Remove bin/ and dist/
	rm -rf '$(BIN)' dist

include $(wildcard mk/*.mk)
