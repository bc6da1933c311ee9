load("//third_party:unity.bzl", "unity_library")

unity_library(
    name = "cases",
    testonly = True,
    srcs = [
        "batch_norm_test.cc",
        "methods_test.cc",
        "sampling_test.cc",
        "//tests/kernels:first_block_test.cc",
    ],
    copts = ["-O0"],
    deps = [
        "//fsl/backbones",
        "//fsl/data",
        "//fsl/eval",
        "//fsl/kernels",
        "//fsl/learners",
        "//fsl/nn",
        "//fsl/objectives",
        "//fsl/train",
        "//tests/support",
        "//third_party:gtest_main",
        "//third_party:libtorch",
    ],
    alwayslink = True,
)

# Without a GPU, the second reports each case that needs one as skipped.
[cc_test(
    name = device + "_test",
    size = "medium",
    env = {"FSL_TEST_DEVICE": device},
    visibility = ["//tools:__subpackages__"],
    deps = [":cases"],
) for device in [
    "cpu",
    "cuda",
]]
