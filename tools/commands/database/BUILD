cc_library(
    name = "database",
    srcs = [
        "print_query.cc",
        "print_query.h",
        "query.cc",
        "runs.cc",
        "show.cc",
    ],
    visibility = ["//fsl:above_5"],
    deps = [
        "//fsl/base:status",
        "//fsl/report:query_text",
        "//fsl/report:run_text",
        "//fsl/tracking:database",
        "//fsl/tracking:records",
        "//fsl/tracking:tracker",
        "//third_party:abseil",
        "//third_party:gflags",
        "//tools/cli:program",
        "//tools/commands",
    ],
)
