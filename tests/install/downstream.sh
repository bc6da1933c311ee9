#!/usr/bin/env bash
# Another workspace depends on the last commit by a git URL, and runs a learner of its own.
set -euo pipefail

root=$(dirname "$(readlink -f "$0")")/../..
workspace=$(mktemp -d)
cd "$workspace"
trap '"$root/tools/bazel" clean --expunge; rm -rf "$workspace"' EXIT

cp -r "$root"/tests/install/{downstream/.,own_learner.*,own_table.textproto} .
sed -i "s|COMMIT|$(git -C "$root" rev-parse HEAD)|; s|URL|file://$root|" WORKSPACE
"$root/tools/bazel" build //:own_fsl @fsl//tools:fsl
"$root/tests/install/own_method_test.sh" bazel-bin/own_fsl bazel-bin/external/fsl/tools/fsl own_table.textproto
