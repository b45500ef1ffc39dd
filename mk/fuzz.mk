FUZZ ?= Fuzz
FUZZTIME ?= 60s

.PHONY: fuzz

# `go test -fuzz` would compile every dependency again to trace it. This traces
# the package under test alone.
fuzz: ## Fuzz each target whose name holds FUZZ, for FUZZTIME; findings go into testdata/fuzz
	grep -r --include='*_test.go' -o '^func Fuzz[A-Za-z]*' internal | grep -- ' .*$(FUZZ)' | sort | while IFS=': ' read -r file _ target; do \
		dir=$${file%/*}; echo "$$dir: $$target"; \
		go test -c -o '$(BIN)/fuzz.test' -gcflags="./$$dir=-dwarf=false -d=libfuzzer" ./$$dir && \
		(cd $$dir && '$(BIN)/fuzz.test' -test.run '^$$' -test.fuzz "^$$target$$" -test.fuzztime $(FUZZTIME) -test.fuzzcachedir '$(TOOLS)/fuzz') || exit; \
	done
