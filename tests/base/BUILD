load("//third_party:unity.bzl", "unity_test")

unity_test(
    name = "base_test",
    size = "small",
    srcs = ["base_test.cc"],
    deps = [
        "//fsl/base",
        "//tests/tracking:example",
        "//third_party:gtest_main",
    ],
)
