load("//third_party:unity.bzl", "unity_library")

package(default_visibility = ["//fsl:after_eval"])

unity_library(
    name = "eval",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//fsl/base",
        "//fsl/config",
        "//fsl/data",
        "//fsl/learners",
        "//fsl/nn",
        "//fsl/tracking",
        "//third_party:libtorch",
    ],
)
