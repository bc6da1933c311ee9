cc_library(
    name = "train",
    srcs = [
        "eval.cc",
        "train.cc",
    ],
    visibility = ["//tools:__pkg__"],
    deps = [
        "//fsl/runner:single",
        "//tools/commands",
        "//tools/training:flags",
    ],
)
