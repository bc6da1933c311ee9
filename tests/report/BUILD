load("//third_party:unity.bzl", "unity_test")

unity_test(
    name = "report_test",
    size = "medium",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    data = [
        "//:docs/database.md",
        "@fsl_plot//:bin/gnuplot",
    ],
    env = {"GNUPLOT": "$(rootpath @fsl_plot//:bin/gnuplot)"},
    deps = [
        "//fsl/analysis",
        "//fsl/base",
        "//fsl/report",
        "//tests/support",
        "//tests/tracking:example",
        "//third_party:gtest_main",
    ],
)
