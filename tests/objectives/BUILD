cc_test(
    name = "objectives_test",
    size = "small",
    srcs = ["objectives_test.cc"],
    env = {"OMP_NUM_THREADS": "1"},
    deps = [
        "//fsl/backbones",
        "//fsl/learners",
        "//fsl/objectives",
        "//fsl/objectives:mda",
        "//fsl/objectives:objective",
        "//tests/support:numbered_pack",
        "//tests/support:tensors",
        "//tests/support:text_proto",
        "//third_party:gtest_main",
        "//third_party:libtorch",
    ],
)
