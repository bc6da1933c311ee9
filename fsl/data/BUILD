load("//third_party:unity.bzl", "unity_library")
load("//third_party/cuda:portable.bzl", "portable_library")

package(default_visibility = ["//fsl:after_data"])

cc_library(
    name = "pixel",
    hdrs = ["pixel.h"],
    deps = ["//fsl/kernels:launch"],
)

portable_library(
    name = "view_passes",
    srcs = ["view_passes.cc"],
    hdrs = ["view_passes.h"],
    deps = [
        ":pixel",
        "//fsl/kernels:launch",
    ],
)

cc_library(
    name = "image",
    srcs = [
        "image_colour.cc",
        "image_geometry.cc",
    ],
    hdrs = ["image.h"],
    copts = [
        "-O3",
        "-fno-trapping-math",
    ],
    deps = [":pixel"],
)

unity_library(
    name = "data",
    srcs = [
        "augment.cc",
        "loader.cc",
        "render.cc",
    ],
    hdrs = [
        "augment.h",
        "loader.h",
        "render.h",
    ],
    deps = [
        ":image",
        ":view_passes",
        "//fsl/base",
        "//fsl/config",
        "//fsl/episodes",
        "//fsl/kernels",
        "//fsl/packs",
        "//fsl/proto:data_config",
        "//third_party:libtorch",
    ],
)
