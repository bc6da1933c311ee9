load("//third_party:unity.bzl", "LIGHT", "unity_library")

package(default_visibility = ["//fsl:after_report"])

unity_library(
    name = "report",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    copts = LIGHT,
    deps = [
        "//fsl/analysis",
        "//fsl/base",
        "//fsl/config",
        "//fsl/tracking",
        "//third_party:json",
    ],
)
