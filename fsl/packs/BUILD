load("//third_party:proto.bzl", "cc_proto")
load("//third_party:unity.bzl", "unity_library")

package(default_visibility = ["//fsl:after_packs"])

cc_proto(
    name = "pack_header",
    src = "pack_header.proto",
    visibility = ["//visibility:private"],
)

unity_library(
    name = "packs",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    copts = [
        # Fused multiply-adds would round differently on the CPUs that have them.
        "-ffp-contract=off",
    ],
    deps = [
        ":pack_header",
        "//fsl/base",
    ],
)
