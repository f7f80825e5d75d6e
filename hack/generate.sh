#!/usr/bin/env bash
# Writes the generated files. With --check it leaves the tree alone, and fails if one is out of date.
set -euo pipefail
cd "$(dirname "$0")/.."

generate_into() {
	for package in api/v1alpha1 internal/coreos/v1beta2; do
		bin/controller-gen object "paths=./$package" "output:dir=$1/$package"
	done
	# Kubernetes' own long descriptions are cut, since kubectl apply refuses an object over 256 KiB.
	bin/controller-gen crd:maxDescLen=256 paths=./api/... "output:dir=$1/config/crd"
	bin/controller-gen rbac:roleName=quorate paths=./internal/... "output:dir=$1/config/rbac"
	go run ./hack/docs "$1"
}

if [[ ${1-} != --check ]]; then
	generate_into .
	exit
fi

fresh=$(mktemp -d)
trap 'rm -rf "$fresh"' EXIT
generate_into "$fresh"

status=0
while read -r file; do
	if ! diff -u "$file" "$fresh/$file"; then
		echo "$file is out of date: run make generate" >&2
		status=1
	fi
done < <(cd "$fresh" && find . -type f)
exit $status
