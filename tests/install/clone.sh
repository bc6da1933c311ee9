#!/usr/bin/env bash
# A clone of the last commit runs the README's first commands.
set -euo pipefail

root=$(dirname "$(readlink -f "$0")")/../..
clone=$(mktemp -d)
git clone --quiet "file://$root" "$clone"
cd "$clone"
trap 'tools/bazel clean --expunge; rm -rf "$clone"' EXIT

fence='```'
bash -euxc "$(sed -n "/^${fence}sh/,/^$fence\$/{/^$fence\$/q;/^$fence/!p}" README.md)"
[[ $(bazel-bin/tools/fsl query --format=csv 'SELECT count(*) > 0 AS any FROM results') == any*1* ]]
[[ -z $(git status --porcelain) ]]
