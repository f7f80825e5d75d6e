#!/usr/bin/env bash
# Runs golangci-lint from PATH, or else from the user's cache, where it installs it from conda-forge once.
set -euo pipefail

prefix=${XDG_CACHE_HOME:-$HOME/.cache}/quorate/golangci-lint
PATH=$PATH:$prefix/bin

if ! command -v golangci-lint >/dev/null; then
	if ! conda=$(command -v micromamba || command -v mamba || command -v conda); then
		echo "Put golangci-lint 2 on PATH, or install micromamba, mamba or conda so that it can be fetched." >&2
		exit 1
	fi
	echo "Installing golangci-lint into $prefix" >&2
	"$conda" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge 'golangci-lint>=2.12,<3'
fi
exec golangci-lint "$@"
