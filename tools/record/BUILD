exports_files(
    ["run"],
    visibility = ["//tests/record:__pkg__"],
)

filegroup(
    name = "modules",
    srcs = glob(["*.py"]),
    visibility = ["//tests/record:__pkg__"],
)

sh_binary(
    name = "publish",
    srcs = ["@fsl_cpp//:bin/python"],
    args = [
        "-B",
        "-m tools.record.publish",
        "$(location //tools:fsl)",
        "$(location @fsl_plot//:bin/gnuplot)",
    ],
    data = [
        ":modules",
        "//tools:fsl",
        "@fsl_plot//:bin/gnuplot",
    ],
)
