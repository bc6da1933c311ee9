load("//third_party:unity.bzl", "unity_library")

package(default_visibility = ["//fsl:after_nn"])

unity_library(
    name = "nn",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//fsl/base",
        "//fsl/kernels",
        "//fsl/proto:model_config",
        "//third_party:libtorch",
    ],
)
