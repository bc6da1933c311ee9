#!/usr/bin/env bash
# Another workspace depends on the last commit by a git URL, and trains a learner of its own.
set -euo pipefail

root=$(dirname "$(readlink -f "$0")")/../..
workspace=$(mktemp -d)
cd "$workspace"
trap '"$root/tools/bazel" clean --expunge; rm -rf "$workspace"' EXIT

cp -r "$root"/tests/install/{downstream/.,own_learner.cc} .
sed -i "s|COMMIT|$(git -C "$root" rev-parse HEAD)|; s|URL|file://$root|" WORKSPACE
accuracies=$("$root/tools/bazel" run //:own_learner)
{ read -r before && read -r after; } <<<"$accuracies"
echo "Accuracy before training: $before; after: $after"
((${after%.*} > ${before%.*} + 10))
