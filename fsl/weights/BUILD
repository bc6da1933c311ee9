load("//third_party:proto.bzl", "cc_proto")
load("//third_party:unity.bzl", "LIGHT", "unity_library")

package(default_visibility = ["//fsl:after_weights"])

cc_proto(
    name = "checkpoint_proto",
    src = "checkpoint.proto",
    visibility = ["//visibility:private"],
)

unity_library(
    name = "weights",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    copts = LIGHT,
    deps = [
        ":checkpoint_proto",
        "//fsl/base",
        "//fsl/base:http",
        "//fsl/config",
        "//fsl/formats",
        "//fsl/nn",
        "//fsl/proto:config",
        "//third_party:json",
        "//third_party:libtorch",
    ],
)
