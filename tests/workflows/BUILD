load("//third_party:unity.bzl", "unity_test")

unity_test(
    name = "workflows_test",
    size = "medium",
    timeout = "long",
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = [
            "bench_test.cc",
            "heap_test.cc",
        ],
    ),
    data = [
        "//:record",
        "//experiments:examples",
        "//experiments:presets",
        "//experiments:tables",
        "@fsl_plot//:bin/gnuplot",
    ],
    env = {
        "GNUPLOT": "$(rootpath @fsl_plot//:bin/gnuplot)",
        "OMP_NUM_THREADS": "1",
    },
    shard_count = 2,
    deps = [
        "//fsl/backbones",
        "//fsl/base",
        "//fsl/cluster",
        "//fsl/config",
        "//fsl/cost",
        "//fsl/data",
        "//fsl/episodes",
        "//fsl/kernels",
        "//fsl/learners",
        "//fsl/nn",
        "//fsl/packs",
        "//fsl/plan",
        "//fsl/proto:objectives",
        "//fsl/report",
        "//fsl/run",
        "//fsl/tracking",
        "//fsl/weights",
        "//fsl/weights:shipped",
        "//fsl/workflows",
        "//tests/support",
        "//tests/tracking:example",
        "//third_party:gtest_main",
        "//third_party:libtorch",
    ],
)

# Apart from the others, since a failed check lasts as long as its process.
unity_test(
    name = "bench_test",
    size = "small",
    srcs = [
        "bench_test.cc",
        "fixture.h",
    ],
    data = ["//experiments:examples"],
    env = {
        "GNUPLOT": "unused",
        "OMP_NUM_THREADS": "1",
    },
    deps = [
        "//fsl/config",
        "//fsl/cost",
        "//fsl/kernels",
        "//fsl/report",
        "//fsl/run",
        "//fsl/workflows",
        "//tests/support",
        "//tests/tracking:example",
        "//third_party:gtest_main",
    ],
)

# It needs a fresh heap.
unity_test(
    name = "heap_test",
    size = "small",
    srcs = ["heap_test.cc"],
    deps = [
        "//fsl/base",
        "//fsl/run",
        "//third_party:gtest_main",
        "//third_party:libtorch",
    ],
)
