load("//third_party:unity.bzl", "unity_test")

unity_test(
    name = "eval_test",
    size = "small",
    srcs = ["evaluate_test.cc"],
    env = {"OMP_NUM_THREADS": "1"},
    deps = [
        "//fsl/backbones",
        "//fsl/eval",
        "//fsl/learners",
        "//fsl/packs",
        "//tests/support",
        "//tests/tracking:example",
        "//third_party:gtest_main",
    ],
)
