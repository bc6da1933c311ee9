load("//third_party:unity.bzl", "LIGHT", "unity_library")

package(default_visibility = ["//fsl:after_run"])

unity_library(
    name = "run",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    copts = LIGHT,
    deps = [
        "//fsl/backbones",
        "//fsl/base",
        "//fsl/config",
        "//fsl/data",
        "//fsl/eval",
        "//fsl/kernels",
        "//fsl/learners",
        "//fsl/objectives",
        "//fsl/packs",
        "//fsl/plan",
        "//fsl/proto:config",
        "//fsl/tracking",
        "//fsl/train",
        "//fsl/weights",
        "//fsl/weights:shipped",
        "//third_party:libtorch",
        "//third_party:protobuf",
        "//third_party:sqlite",
    ],
)
