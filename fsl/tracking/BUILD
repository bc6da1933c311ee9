load("//third_party:unity.bzl", "LIGHT", "unity_library")

package(default_visibility = ["//fsl:after_tracking"])

unity_library(
    name = "tracking",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    copts = LIGHT,
    deps = [
        "//fsl/base",
        "//fsl/config",
        "//fsl/proto:config",
        "//fsl/proto:table",
        "//third_party:sqlite",
    ],
)
