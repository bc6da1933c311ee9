load("//third_party:unity.bzl", "LIGHT", "unity_library")

package(default_visibility = ["//fsl:after_plan"])

unity_library(
    name = "plan",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    copts = LIGHT,
    deps = [
        "//fsl/analysis",
        "//fsl/base",
        "//fsl/config",
        "//fsl/episodes",
        "//fsl/objectives",
        "//fsl/packs",
        "//fsl/proto:config",
        "//fsl/proto:table",
        "//fsl/tracking",
    ],
)
