cc_test(
    name = "report_test",
    size = "small",
    srcs = [
        "figures_test.cc",
        "formats_test.cc",
        "table_text_test.cc",
    ],
    data = ["@fsl_plot//:bin/gnuplot"],
    env = {"GNUPLOT": "$(rootpath @fsl_plot//:bin/gnuplot)"},
    deps = [
        "//fsl/report:figures",
        "//fsl/report:markdown",
        "//fsl/report:query_text",
        "//fsl/report:table_text",
        "//tests/support:text_proto",
        "//tests/tracking:example",
        "//third_party:abseil",
        "//third_party:gtest_main",
    ],
)
