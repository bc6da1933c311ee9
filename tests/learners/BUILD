cc_test(
    name = "learners_test",
    size = "small",
    srcs = ["learners_test.cc"],
    env = {"OMP_NUM_THREADS": "1"},
    deps = [
        "//fsl/backbones",
        "//fsl/learners",
        "//fsl/objectives",
        "//fsl/objectives:objective",
        "//tests/support:tensors",
        "//tests/support:text_proto",
        "//third_party:gtest_main",
        "//third_party:libtorch",
    ],
)

cc_test(
    name = "svm_test",
    size = "small",
    srcs = ["svm_test.cc"],
    env = {"OMP_NUM_THREADS": "1"},
    deps = [
        "//fsl/learners:svm",
        "//fsl/nn:functions",
        "//tests/support:tensors",
        "//third_party:gtest_main",
        "//third_party:libtorch",
    ],
)
