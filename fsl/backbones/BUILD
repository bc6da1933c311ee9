load("//third_party:unity.bzl", "LIGHT", "unity_library")

package(default_visibility = ["//fsl:after_backbones"])

unity_library(
    name = "backbones",
    srcs = glob(["*.cc"]),
    hdrs = ["backbones.h"],
    copts = LIGHT,
    deps = [
        "//fsl/config",
        "//fsl/nn",
        "//fsl/proto:model_config",
        "//third_party:libtorch",
    ],
)
