# PLATFORMS as the caller gave it. Its default, in webhook.mk, is the image's only.
DIST_PLATFORMS = $(if $(filter file,$(origin PLATFORMS)),$(foreach os,linux darwin windows,$(os)/amd64 $(os)/arm64),$(PLATFORMS))
IMAGE_PLATFORMS = $(filter linux/%,$(DIST_PLATFORMS))
# Where you will serve dist/, for the krew manifest.
DIST_URL ?= https://downloads.example.com/podtailor/$(VERSION)

.PHONY: dist

dist: ## Build archives, Helm plugins, image, chart and krew manifest into dist/; PLATFORMS=OS/ARCH picks
	rm -rf dist bin/podtailor-webhook-image
	for platform in $(DIST_PLATFORMS); do \
		export GOOS=$${platform%/*} GOARCH=$${platform#*/}; \
		go build -ldflags '$(LDFLAGS)' -o '$(BIN)'/$$platform/ ./cmd/podtailor && \
		go -C kyverno build -ldflags '$(LDFLAGS)' -o '$(BIN)'/$$platform/podtailor-kyverno$$(go env GOEXE) . || exit; \
	done
	$(if $(IMAGE_PLATFORMS),$(MAKE) image IMAGE= VERSION='$(VERSION)' PLATFORMS='$(IMAGE_PLATFORMS)')
	go run ./tools/dist -version '$(VERSION)' -url '$(DIST_URL)' $(DIST_PLATFORMS)
