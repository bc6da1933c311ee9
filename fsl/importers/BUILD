load("//third_party:unity.bzl", "LIGHT", "unity_library")

package(default_visibility = ["//fsl:after_importers"])

unity_library(
    name = "pictures",
    srcs = glob(["pictures/*.cc"]),
    hdrs = glob(["pictures/*.h"]),
    copts = [
        # Fused multiply-adds would round differently on the CPUs that have them.
        "-ffp-contract=off",
    ],
    deps = [
        "//fsl/base",
        "//fsl/formats",
        "//fsl/packs",
        "//third_party:tiff",
        "//third_party:turbojpeg",
        "//third_party:vips",
    ],
)

unity_library(
    name = "layouts",
    srcs = glob([
        "benchmarks/*.cc",
        "layouts/*.cc",
    ]) + ["copies.cc"],
    hdrs = glob([
        "benchmarks/*.h",
        "layouts/*.h",
    ]) + ["copies.h"],
    copts = LIGHT,
    deps = [
        ":pictures",
        "//fsl/base",
        "//fsl/formats",
        "//fsl/packs",
        "//third_party:glib",
        "//third_party:json",
        "//third_party:matio",
    ],
)

unity_library(
    name = "importers",
    srcs = glob(
        ["*.cc"],
        exclude = ["copies.cc"],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = ["copies.h"],
    ),
    copts = LIGHT,
    deps = [
        ":layouts",
        ":pictures",
        "//fsl/base",
        "//fsl/base:http",
        "//fsl/formats",
        "//fsl/packs",
        "//fsl/tracking",
        "//third_party:crypto",
    ],
)
