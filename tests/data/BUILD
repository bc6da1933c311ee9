cc_test(
    name = "augment_test",
    size = "small",
    srcs = ["augment_test.cc"],
    deps = [
        "//fsl/data:augment",
        "//tests/support:text_proto",
        "//third_party:gtest_main",
    ],
)

cc_test(
    name = "sampling_test",
    size = "small",
    srcs = ["sampling_test.cc"],
    deps = [
        "//fsl/data:sampling",
        "//tests/support:numbered_pack",
        "//tests/support:text_proto",
        "//third_party:gtest_main",
    ],
)

cc_test(
    name = "loader_test",
    size = "small",
    srcs = ["loader_test.cc"],
    env = {"OMP_NUM_THREADS": "1"},
    deps = [
        "//fsl/data:loader",
        "//tests/support:numbered_pack",
        "//tests/support:tensors",
        "//tests/support:text_proto",
        "//third_party:gtest_main",
        "//third_party:libtorch",
    ],
)
