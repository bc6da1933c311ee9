load("//third_party:unity.bzl", "LIGHT", "unity_library")

package(default_visibility = ["//fsl:after_cluster"])

unity_library(
    name = "cluster",
    srcs = [
        "cluster.cc",
        "slurm.cc",
        "slurm_site.cc",
    ],
    hdrs = [
        "cluster.h",
        "slurm.h",
        "slurm_site.h",
    ],
    copts = LIGHT,
    deps = [
        "//fsl/base",
        "//fsl/plan",
        "//fsl/run",
        "//fsl/tracking",
    ],
)
