load("//third_party:proto.bzl", "cc_proto")
load("//third_party:unity.bzl", "LIGHT", "unity_library")

package(default_visibility = ["//fsl:after_report"])

cc_proto(
    name = "event",
    src = "event.proto",
    visibility = ["//visibility:private"],
)

unity_library(
    name = "report",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    copts = LIGHT,
    deps = [
        ":event",
        "//fsl/analysis",
        "//fsl/base",
        "//fsl/config",
        "//fsl/tracking",
        "//third_party:json",
    ],
)
