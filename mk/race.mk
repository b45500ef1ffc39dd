RACE ?= ./internal/cache ./internal/workspace ./internal/source/... ./internal/check ./internal/live ./internal/webhook/... \
	./internal/admit/gatekeeper ./internal/admit/kyverno
# Only whole commands use the cache from many goroutines.
RACE_COMMANDS ?= TestCached|TestScripts/(repo-|check-since)

.PHONY: race

# The detector needs a C compiler, and a second build of every dependency.
race: build ## Run the race detector on the packages that share state; RACE picks others
	CGO_ENABLED=1 PATH='$(BIN)':"$$PATH" go test -race -short -timeout 60m $(RACE)
	CGO_ENABLED=1 GORACE=atexit_sleep_ms=0 PATH='$(BIN)':"$$PATH" go test -race -timeout 60m -run '$(RACE_COMMANDS)' ./cmd/podtailor
