load("//third_party:unity.bzl", "LIGHT", "unity_library")

package(default_visibility = ["//fsl:after_train"])

unity_library(
    name = "train",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    copts = LIGHT,
    deps = [
        "//fsl/base",
        "//fsl/eval",
        "//fsl/nn",
        "//fsl/objectives",
        "//fsl/proto:config",
        "//fsl/proto:model_config",
        "//fsl/tracking",
        "//fsl/weights",
        "//third_party:libtorch",
    ],
)
