RACE ?= ./internal/memo ./internal/workspace ./internal/source/... ./internal/check ./internal/webhook/...

.PHONY: race

# The detector needs a C compiler, and a second build of every dependency.
race: build ## Run the race detector on the packages that share state; RACE picks others
	CGO_ENABLED=1 PATH='$(BIN)':"$$PATH" go test -race -short -timeout 60m $(RACE)
