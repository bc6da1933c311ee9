load("//experiments:experiment.bzl", "experiment")

experiment(
    name = "table",
    table = "table.textproto",
)

cc_test(
    name = "reproduction_test",
    size = "medium",
    srcs = ["reproduction_test.cc"],
    data = [":table"],
    tags = ["cpu:2"],
    deps = [
        "//fsl/runner:stages",
        "//tests/tracking:example",
        "//third_party:gtest_main",
    ],
)
