package(default_visibility = ["//fsl:above_5"])

cc_library(
    name = "models",
    srcs = [
        "export.cc",
        "import.cc",
        "predict.cc",
    ],
    deps = [
        "//fsl/runner:models",
        "//tools/commands",
        "//tools/training:flags",
    ],
)
