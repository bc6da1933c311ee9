package(default_visibility = ["//fsl:above_5"])

cc_library(
    name = "cluster",
    srcs = [
        "job.cc",
        "submit.cc",
    ],
    deps = [
        "//experiments:all_tables",
        "//fsl/runner:slurm",
        "//tools/commands",
        "//tools/training:flags",
    ],
)
