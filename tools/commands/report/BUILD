package(default_visibility = ["//fsl:above_5"])

cc_library(
    name = "report",
    srcs = ["report.cc"],
    deps = [
        "//experiments:all_tables",
        "//fsl/report",
        "//tools/cli:shared_flags",
        "//tools/commands",
    ],
)
