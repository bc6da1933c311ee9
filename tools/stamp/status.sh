#!/usr/bin/env bash
# Bazel's workspace status: the commit, and whether the checkout differs from it.
set -euo pipefail

commit=
dirty=false
if [[ -e .git ]] && commit=$(git rev-parse --quiet --verify HEAD 2>/dev/null); then
  [[ -z $(git --no-optional-locks status --porcelain) ]] || dirty=true
fi
echo "STABLE_COMMIT $commit"
echo "STABLE_DIRTY $dirty"
