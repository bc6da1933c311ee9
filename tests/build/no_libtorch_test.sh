#!/usr/bin/env bash
# Sampling, tracking, analysis and reports need no LibTorch.
set -euo pipefail

grep -q //third_party:sqlite "$1"
if grep libtorch "$1"; then exit 1; fi
