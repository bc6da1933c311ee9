cc_library(
    name = "train",
    srcs = [
        "eval.cc",
        "reproduce.cc",
        "sweep.cc",
        "train.cc",
    ],
    visibility = ["//tools:__pkg__"],
    deps = [
        "//fsl/runner:reproduce",
        "//fsl/runner:single",
        "//fsl/runner:sweep",
        "//tools/commands",
        "//tools/training:flags",
    ],
)
