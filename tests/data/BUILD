load("//third_party:unity.bzl", "unity_test")

unity_test(
    name = "data_test",
    size = "small",
    srcs = [
        "augment_test.cc",
        "loader_test.cc",
    ],
    env = {"OMP_NUM_THREADS": "1"},
    deps = [
        "//fsl/data",
        "//tests/support",
        "//third_party:gtest_main",
    ],
)
