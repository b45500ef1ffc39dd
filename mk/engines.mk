# The comparison needs two programs, at the versions in go.mod and kyverno/go.mod, and
# a file from the source of each. Give absolute paths.
#
#   PODTAILOR_GATEKEEPER_SERVER    Gatekeeper's manager
#   PODTAILOR_GATEKEEPER_MANIFEST  its deploy/gatekeeper.yaml
#   PODTAILOR_KYVERNO_SERVER       Kyverno's admission controller, cmd/kyverno
#   PODTAILOR_KYVERNO_MANIFEST     its config/install-latest-testing.yaml
#   PODTAILOR_MORE_POLICIES        optional: folders of further policies, separated as in PATH
#
# PODTAILOR_E2E_CASES sets the number of workloads, and PODTAILOR_E2E_SEED chooses others.

.PHONY: engines

engines: build servers ## Compare with Gatekeeper's and Kyverno's own admission servers; see mk/engines.mk
	$(WITH_SERVERS) go test -ldflags '$(LDFLAGS)' -v -count=1 -timeout 60m -run TestEngines ./test/e2e
