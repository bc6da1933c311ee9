load("//third_party:unity.bzl", "unity_test")

unity_test(
    name = "nn_test",
    size = "medium",
    srcs = [
        "dropout_test.cc",
        "inner_loop_test.cc",
        "recompute_test.cc",
    ],
    env = {"OMP_NUM_THREADS": "1"},
    deps = [
        "//fsl/backbones",
        "//fsl/base",
        "//fsl/kernels",
        "//fsl/nn",
        "//tests/support",
        "//third_party:gtest_main",
        "//third_party:libtorch",
    ],
)
