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
      - id: cache
        uses: actions/cache/restore@v4
        with:
          path: ~/.cache/fsl/bazel
          key: bazel-${{ hashFiles('third_party/locks/*') }}-${{ github.sha }}-${{ github.run_attempt }}
          restore-keys: bazel-${{ hashFiles('third_party/locks/*') }}-
      # Ends before the job does, so that the cache is saved then too.
      - run: .ci/run
        timeout-minutes: 80
      - if: always() && steps.cache.outputs.cache-primary-key != ''
        uses: actions/cache/save@v4
        with:
          path: ~/.cache/fsl/bazel
          key: ${{ steps.cache.outputs.cache-primary-key }}
