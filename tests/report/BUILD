cc_test(
    name = "report_test",
    size = "small",
    srcs = [
        "formats_test.cc",
        "table_text_test.cc",
    ],
    deps = [
        "//fsl/report:markdown",
        "//fsl/report:query_text",
        "//fsl/report:table_text",
        "//tests/tracking:example",
        "//third_party:abseil",
        "//third_party:gtest_main",
    ],
)
