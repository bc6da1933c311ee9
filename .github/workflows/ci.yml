name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - name: Make room for the environments
        run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet
      - uses: actions/cache@v4
        with:
          path: ~/.cache/fsl/bazel
          key: bazel-${{ hashFiles('third_party/locks/*') }}-${{ github.sha }}
          restore-keys: bazel-${{ hashFiles('third_party/locks/*') }}-
      - run: .ci/run
