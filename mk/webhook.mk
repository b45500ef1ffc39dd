CONTROLLER_GEN ?= go run sigs.k8s.io/controller-tools/cmd/controller-gen@v0.21.0
PLATFORMS ?= linux/amd64 linux/arm64

.PHONY: generate-crds image helm-plugin

generate-crds: ## Regenerate the profile CRDs and deep copies from api/
	$(CONTROLLER_GEN) object crd:maxDescLen=100 paths=./api/... output:crd:dir=charts/podtailor/crds

image: ## Build the webhook's image without Docker: pushed to IMAGE=REGISTRY/NAME:TAG, else into bin/
	for platform in $(PLATFORMS); do \
		GOOS=$${platform%/*} GOARCH=$${platform#*/} go build -ldflags '$(LDFLAGS)' -o bin/$$platform/ ./cmd/podtailor-webhook || exit; \
	done
	go run ./tools/image $(if $(IMAGE),-push '$(IMAGE)',-layout bin/podtailor-webhook-image) \
		$(foreach platform,$(PLATFORMS),$(platform)=bin/$(platform)/podtailor-webhook)

helm-plugin: podtailor ## Assemble the Helm 4 post-renderer plugin in bin/helm-plugin
	mkdir -p bin/helm-plugin/bin
	cp bin/podtailor$(shell go env GOEXE) bin/helm-plugin/bin/
	cp packaging/helm-plugin/plugin.yaml bin/helm-plugin/
