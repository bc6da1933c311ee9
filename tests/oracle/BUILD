load("//third_party:unity.bzl", "unity_test")

unity_test(
    name = "oracle_test",
    size = "medium",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    data = glob(["golden/*.json"]),
    env = {"OMP_NUM_THREADS": "1"},
    deps = [
        "//fsl/backbones",
        "//fsl/config",
        "//fsl/data",
        "//fsl/eval",
        "//fsl/learners",
        "//fsl/objectives",
        "//tests/support",
        "//third_party:gtest_main",
        "//third_party:libtorch",
    ],
)
