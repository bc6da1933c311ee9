load("//third_party:unity.bzl", "LIGHT", "unity_library")

package(default_visibility = ["//fsl:after_workflows"])

unity_library(
    name = "workflows",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    copts = LIGHT,
    deps = [
        "//fsl/analysis",
        "//fsl/base",
        "//fsl/config",
        "//fsl/data",
        "//fsl/episodes",
        "//fsl/importers",
        "//fsl/importers:pictures",
        "//fsl/learners",
        "//fsl/nn",
        "//fsl/packs",
        "//fsl/plan",
        "//fsl/proto:config",
        "//fsl/report",
        "//fsl/run",
        "//fsl/tracking",
        "//fsl/weights",
        "//fsl/weights:shipped",
        "//third_party:libtorch",
        "//third_party:protobuf",
    ],
)
