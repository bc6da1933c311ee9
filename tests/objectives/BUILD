load("//third_party:unity.bzl", "unity_test")

unity_test(
    name = "objectives_test",
    size = "small",
    srcs = ["objectives_test.cc"],
    env = {"OMP_NUM_THREADS": "1"},
    deps = [
        "//fsl/backbones",
        "//fsl/learners",
        "//fsl/objectives",
        "//tests/support",
        "//third_party:gtest_main",
        "//third_party:libtorch",
    ],
)
