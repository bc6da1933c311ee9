cc_library(
    name = "flags",
    srcs = ["flags.cc"],
    hdrs = ["flags.h"],
    visibility = ["//fsl:above_5"],
    deps = [
        "//fsl/runner",
        "//fsl/runner:machine",
        "//third_party:gflags",
        "//tools/cli:program",
        "//tools/stamp",
    ],
)
