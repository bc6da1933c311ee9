load(":experiment.bzl", "experiment")

package(default_visibility = ["//fsl:above_5"])

exports_files(["table1_mini.textproto"])

filegroup(
    name = "presets",
    srcs = glob(["presets/*.textproto"]),
)

filegroup(
    name = "examples",
    srcs = glob(["examples/*.textproto"]),
)

cc_library(
    name = "main",
    srcs = ["main.cc"],
    hdrs = ["embedded.h"],
    deps = [
        "//fsl/runner:experiment",
        "//tools/cli:program",
        "//tools/training:flags",
    ],
)

experiment(
    name = "table1_mini",
    table = "table1_mini.textproto",
)
