load("//third_party:unity.bzl", "unity_test")

unity_test(
    name = "processes_test",
    size = "medium",
    timeout = "long",
    srcs = [
        "process.h",
        "resume_test.cc",
        "submit_test.cc",
    ],
    data = [
        "//experiments:examples",
        "//experiments:table1_mini",
        "//tools:fsl",
    ],
    shard_count = 2,
    deps = [
        "//fsl/base",
        "//fsl/tracking",
        "//tests/tracking:example",
        "//third_party:gtest_main",
    ],
)
