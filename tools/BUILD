load("//third_party:unity.bzl", "LIGHT")

exports_files(["bundle/licences.py"])

# The whole command, for another workspace to link with methods of its own.
cc_library(
    name = "main",
    srcs = ["fsl.cc"],
    copts = LIGHT,
    visibility = ["//visibility:public"],
    deps = [
        "//tools/cli",
        "//tools/commands",
        "//tools/commands:bench",
        "//tools/commands:data",
        "//tools/commands:database",
        "//tools/commands:training",
        "//tools/stamp:version",
    ],
)

cc_binary(
    name = "fsl",
    visibility = ["//visibility:public"],
    deps = [":main"],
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
    tools = [
        "bundle/licences.py",
        "bundle/pack",
    ],
    visibility = ["//tests/install:__pkg__"],
)
