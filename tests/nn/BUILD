cc_test(
    name = "nn_test",
    size = "small",
    srcs = [
        "dropout_test.cc",
        "inner_loop_test.cc",
        "recompute_test.cc",
    ],
    env = {"OMP_NUM_THREADS": "1"},
    deps = [
        "//fsl/backbones",
        "//fsl/nn:backbone",
        "//fsl/nn:dropout",
        "//fsl/nn:inner_loop",
        "//tests/support:tensors",
        "//tests/support:text_proto",
        "//third_party:gtest_main",
        "//third_party:libtorch",
    ],
)
