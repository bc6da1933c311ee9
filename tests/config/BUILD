load("//third_party:unity.bzl", "unity_test")

unity_test(
    name = "config_test",
    size = "small",
    srcs = ["config_test.cc"],
    deps = [
        "//fsl/config",
        "//fsl/proto:config",
        "//tests/support",
        "//tests/tracking:example",
        "//third_party:gtest_main",
    ],
)
