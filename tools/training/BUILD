cc_library(
    name = "flags",
    srcs = ["flags.cc"],
    hdrs = ["flags.h"],
    visibility = ["//fsl:above_5"],
    deps = [
        "//fsl/runner:machine",
        "//fsl/runner:plan",
        "//fsl/runner:workspace",
        "//third_party:gflags",
        "//tools/cli:program",
        "//tools/cli:shared_flags",
        "//tools/stamp",
    ],
)
