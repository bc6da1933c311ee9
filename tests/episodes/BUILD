load("//third_party:unity.bzl", "unity_test")

unity_test(
    name = "episodes_test",
    size = "small",
    srcs = ["sampling_test.cc"],
    deps = [
        "//fsl/episodes",
        "//tests/support",
        "//third_party:gtest_main",
    ],
)
