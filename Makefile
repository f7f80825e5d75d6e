VERSION ?= 0.1.0

export CGO_ENABLED := 0

SHELL       := bash
.SHELLFLAGS := -euo pipefail -c
# Without the gRPC side of Google's SDK, which is not used and is slow to compile.
LEAN        := disable_grpc_modules
TAGS        := $(LEAN),e2e,bench

.PHONY: help demo test e2e bench dist lint generate

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9]+:.*## / { printf "  make %-9s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

demo: dist ## Cut the power to a cluster on the lab, and watch it come back (root)
	go run ./test/demo

test: ## Run the unit and API tests and, where the lab can run, the cold-reset story
	go test -tags $(LEAN) ./...
	@if why=$$(go run ./test/lab/cmd/lab check 2>&1); then \
		$(MAKE) --no-print-directory dist; \
		go test -tags e2e ./test/e2e -run '^TestColdReset$$'; \
	else \
		printf '\nLeft out: the cold-reset story (TestColdReset), since the lab cannot run here:\n%s\n' "$$why"; \
	fi

e2e: dist ## Run every fault on the lab (root)
	go test -tags e2e -p 1 -timeout 50m ./test/lab/... ./test/e2e/...

bench: dist ## Time creation and recovery against plain manifests (root)
	go test -tags $(LEAN),bench -run '^$$' -bench . -benchtime 1x -timeout 90m -v ./test/bench

dist: ## Build the image and the manifests into dist/
	go run ./hack/dist -version $(VERSION)

lint: bin/controller-gen ## Run the linters, and check that generated files are current
	go vet -tags $(TAGS) ./...
	hack/golangci-lint.sh run --build-tags $(TAGS) ./...
	hack/generate.sh --check

generate: bin/controller-gen ## Write the deep copies, the CRD and the ClusterRole
	hack/generate.sh

bin/controller-gen: hack/tools/go.mod
	go build -C hack/tools -o $(CURDIR)/$@ sigs.k8s.io/controller-tools/cmd/controller-gen
	@touch $@
