load("//experiments:experiment.bzl", "experiment")
load("//third_party:unity.bzl", "unity_test")

experiment(
    name = "table",
    table = "table.textproto",
)

unity_test(
    name = "reproduction_test",
    size = "medium",
    srcs = ["reproduction_test.cc"],
    data = [":table"],
    tags = ["cpu:2"],
    deps = [
        "//fsl/plan",
        "//tests/tracking:example",
        "//third_party:gtest_main",
    ],
)
