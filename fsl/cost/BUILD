load("//third_party:unity.bzl", "LIGHT", "unity_library")

package(default_visibility = ["//fsl:after_cost"])

unity_library(
    name = "cost",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    copts = LIGHT,
    deps = [
        "//fsl/base",
        "//fsl/config",
        "//fsl/data",
        "//fsl/eval",
        "//fsl/kernels:conv3x3",
        "//fsl/nn",
        "//fsl/plan",
        "//fsl/proto:config",
        "//fsl/proto:objectives",
        "//fsl/run",
        "//fsl/tracking",
        "//fsl/train",
        "//third_party:libtorch",
    ],
)
