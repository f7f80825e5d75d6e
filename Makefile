VERSION ?= 0.1.0
ARCHES  ?= amd64,arm64
FAULTS  ?= 300
SEED    ?= 1

export CGO_ENABLED := 0

SHELL       := bash
.SHELLFLAGS := -euo pipefail -c
# Without the gRPC side of Google's SDK, which is not used and is slow to compile.
LEAN        := disable_grpc_modules
TAGS        := $(LEAN),e2e,bench

# Helm's path. It is fetched if it is not on PATH.
HELM         = $$(command -v helm || go run ./test/lab/cmd/lab which helm)

.PHONY: help demo test e2e stories soak bench dist deploy lint generate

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

# Only on the command line, so that a variable left in a shell sends no test to a real Kubernetes.
ifeq ($(origin KUBECONFIG),command line)
e2e: dist
	go test -tags e2e -count 1 -timeout 70m -v ./test/e2e -on $(abspath $(KUBECONFIG))
else
e2e: dist ## Run the core stories on the lab (root); with KUBECONFIG=FILE, all that need no lab on that Kubernetes
	go test -tags e2e ./test/lab/...
	go test -tags e2e -timeout 60m ./test/e2e -core
endif

stories: dist ## Run every story on the lab (root)
	go test -tags e2e -timeout 3h ./test/e2e

soak: dist ## Inflict FAULTS overlapping faults, drawn by SEED, and check that clients saw one linear history (root)
	go test -tags e2e -count 1 -timeout 0 -v ./test/e2e -run '^TestChaos$$' -faults $(FAULTS) -seed $(SEED)

bench: dist ## Time creation, recovery, backups, migration and fleets (root)
	go test -tags $(LEAN),bench -run '^$$' -bench . -benchtime 1x -timeout 4h -v ./test/bench

dist: ## Build the image, the plugin, the chart and the manifests into dist/
	go run ./hack/dist -version $(VERSION) -helm "$(HELM)"

deploy: ## Push the image as IMAGE, for ARCHES, and install it in kubectl's context, with any HELM_FLAGS
	$(if $(IMAGE),,$(error name the image to push: make deploy IMAGE=registry.example/quorate))
	helm=$(HELM); image=$$(go run ./hack/dist -version $(VERSION) -helm "$$helm" -arch $(ARCHES) -push $(IMAGE)); \
	"$$helm" upgrade --install quorate dist/quorate-$(VERSION).tgz --namespace quorate-system --create-namespace \
		--reset-then-reuse-values --set-string image="$$image" --wait $(HELM_FLAGS)

lint: bin/controller-gen ## Run the linters, and check that generated files are current
	go vet -tags $(TAGS) ./...
	hack/golangci-lint.sh run --build-tags $(TAGS) ./...
	hack/generate.sh --check

generate: bin/controller-gen ## Write the deep copies, the CRDs, the ClusterRole, the API's page and the benchmarks' chart
	hack/generate.sh

bin/controller-gen: hack/tools/go.mod
	go build -C hack/tools -o $(CURDIR)/$@ sigs.k8s.io/controller-tools/cmd/controller-gen
	@touch $@
