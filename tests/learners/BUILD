load("//third_party:unity.bzl", "unity_test")

unity_test(
    name = "learners_test",
    size = "medium",
    srcs = [
        "learners_test.cc",
        "svm_test.cc",
    ],
    env = {"OMP_NUM_THREADS": "1"},
    deps = [
        "//fsl/backbones",
        "//fsl/learners",
        "//fsl/nn",
        "//fsl/objectives",
        "//tests/support",
        "//third_party:gtest_main",
        "//third_party:libtorch",
    ],
)
