# `fsl bench` alone, without the libraries that read data sets.
cc_binary(
    name = "bench",
    srcs = ["bench.cc"],
    deps = [
        "//tools/cli",
        "//tools/commands",
        "//tools/commands:bench",
        "//tools/stamp:version",
    ],
)
