load("//third_party:unity.bzl", "LIGHT", "unity_library")

package(default_visibility = ["//fsl:after_objectives"])

unity_library(
    name = "objectives",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    copts = LIGHT,
    deps = [
        "//fsl/data",
        "//fsl/learners",
        "//fsl/proto:data_config",
        "//fsl/proto:objectives",
        "//third_party:abseil",
        "//third_party:libtorch",
    ],
    alwayslink = True,
)
