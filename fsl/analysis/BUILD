load("//third_party:unity.bzl", "LIGHT", "unity_library")

package(default_visibility = ["//fsl:after_analysis"])

unity_library(
    name = "analysis",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    copts = LIGHT,
    deps = [
        "//fsl/base",
        "//fsl/config",
        "//fsl/proto:table",
        "//fsl/tracking",
        "//third_party:boost",
    ],
)
