cc_library(
    name = "bench",
    srcs = ["bench.cc"],
    visibility = ["//tools:__subpackages__"],
    deps = [
        "//fsl/runner:bench",
        "//fsl/runner:machine",
        "//third_party:json",
        "//tools/cli:shared_flags",
        "//tools/commands",
    ],
)
