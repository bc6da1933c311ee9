package(default_visibility = ["//fsl:above_5"])

cc_library(
    name = "episodes",
    srcs = [
        "export.cc",
        "import.cc",
    ],
    deps = [
        "//fsl/runner:episodes",
        "//tools/cli:shared_flags",
        "//tools/commands",
    ],
)
