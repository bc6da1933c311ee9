load("//third_party:unity.bzl", "unity_test")

unity_test(
    name = "models_test",
    size = "medium",
    srcs = glob(["*.cc"]),
    data = ["//tests/formats:samples"],
    env = {"OMP_NUM_THREADS": "1"},
    deps = [
        "//fsl/base",
        "//fsl/config",
        "//fsl/data",
        "//fsl/formats",
        "//fsl/importers:pictures",
        "//fsl/learners",
        "//fsl/nn",
        "//fsl/report",
        "//fsl/run",
        "//fsl/weights",
        "//fsl/workflows",
        "//tests/support",
        "//tests/support:server",
        "//tests/tracking:example",
        "//third_party:gtest_main",
        "//third_party:libtorch",
    ],
)
