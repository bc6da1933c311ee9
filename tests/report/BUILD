cc_test(
    name = "report_test",
    size = "small",
    srcs = [
        "figures_test.cc",
        "formats_test.cc",
        "report_test.cc",
        "seeded_table.h",
        "table_document_test.cc",
        "verdicts_test.cc",
    ],
    data = [
        "//:docs/database.md",
        "@fsl_plot//:bin/gnuplot",
    ],
    env = {"GNUPLOT": "$(rootpath @fsl_plot//:bin/gnuplot)"},
    deps = [
        "//fsl/report",
        "//fsl/report:comparison",
        "//tests/support:text_proto",
        "//tests/tracking:example",
        "//third_party:abseil",
        "//third_party:gtest_main",
    ],
)

cc_test(
    name = "simulation_test",
    size = "small",
    srcs = ["simulation_test.cc"],
    deps = [
        "//fsl/base:random",
        "//fsl/report:findings",
        "//third_party:gtest_main",
    ],
)
