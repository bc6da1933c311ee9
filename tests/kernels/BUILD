cc_test(
    name = "batch_norm_test",
    size = "small",
    srcs = ["batch_norm_test.cc"],
    env = {"OMP_NUM_THREADS": "1"},
    deps = [
        "//fsl/kernels:batch_norm",
        "//tests/support:tensors",
        "//third_party:gtest_main",
        "//third_party:libtorch",
    ],
)
