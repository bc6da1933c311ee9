#!/usr/bin/env bash
# Usage: wheel_test.sh PYTHON WHEEL... Installs the wheels beside torch, and tests outside the checkout.
set -euo pipefail

"$(readlink -f "$1")" -m venv --system-site-packages --without-pip "$TEST_TMPDIR/venv"
"$TEST_TMPDIR/venv/bin/python" -m pip install --quiet --no-index --no-deps --root-user-action=ignore "${@:2}"
export SOURCES=$PWD
cd "$TEST_TMPDIR"
exec venv/bin/python -I "$SOURCES/tests/python/wheel_test.py"
