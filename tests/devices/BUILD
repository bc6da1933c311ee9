cc_library(
    name = "cases",
    testonly = True,
    srcs = [
        "batch_norm_test.cc",
        "methods_test.cc",
        "sampling_test.cc",
    ],
    deps = [
        "//fsl/backbones",
        "//fsl/eval:evaluate",
        "//fsl/eval:exhibits",
        "//fsl/kernels:batch_norm",
        "//fsl/kernels:coins",
        "//fsl/learners",
        "//fsl/objectives",
        "//fsl/train:pair_monitor",
        "//tests/support:device",
        "//tests/support:numbered_pack",
        "//tests/support:tensors",
        "//tests/support:text_proto",
        "//third_party:gtest_main",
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
