cc_binary(
    name = "fsl",
    srcs = ["fsl.cc"],
    visibility = ["//fsl:above_5"],
    deps = [
        "//tools/cli:program",
        "//tools/commands",
        "//tools/commands/bench",
        "//tools/commands/cluster",
        "//tools/commands/data",
        "//tools/commands/database",
        "//tools/commands/episodes",
        "//tools/commands/models",
        "//tools/commands/report",
        "//tools/commands/train",
    ],
)
