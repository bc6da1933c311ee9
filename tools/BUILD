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
        "//tools/stamp:version",
    ],
)

# The programs and their libraries, for a machine that has nothing else. See docs/install.md.
genrule(
    name = "bundle",
    srcs = [
        "bundle/fonts.conf",
        "bundle/gnuplot",
        "bundle/launch",
        ":fsl",
        "//:manual",
        "//:record",
        "//experiments:examples",
        "//experiments:programs",
        "@fsl_cpp//:bin/python",
        "@fsl_plot//:bin/gnuplot",
    ],
    outs = ["fsl.tar"],
    cmd = " ".join([
        "$(location bundle/pack) $@",
        "$(location @fsl_cpp//:bin/python) $(location @fsl_plot//:bin/gnuplot)",
        "$(location :fsl) $(locations //experiments:programs)",
    ]),
    # Too large to be worth keeping.
    tags = ["no-cache"],
    tools = ["bundle/pack"],
    visibility = ["//tests/install:__pkg__"],
)
