sh_test(
    name = "record_test",
    size = "medium",
    srcs = ["@fsl_cpp//:bin/python"],
    args = [
        "-B",
        "-m tests.record.record_test",
        "$(location //tools:fsl)",
        "$(location @fsl_plot//:bin/gnuplot)",
    ],
    data = [
        "record_test.py",
        "//:README.md",
        "//:record",
        "//experiments:tables",
        "//tools:fsl",
        "//tools/record:modules",
        "@fsl_plot//:bin/gnuplot",
    ],
)

sh_test(
    name = "run_test",
    size = "small",
    srcs = ["run_test.sh"],
    data = ["//tools/record:run"],
)
