load("//third_party/cuda:portable.bzl", "portable_library")

package(default_visibility = ["//fsl:above_1"])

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

cc_library(
    name = "pixel",
    hdrs = ["pixel.h"],
    deps = ["//fsl/kernels:portable"],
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
    name = "augment",
    srcs = ["augment.cc"],
    hdrs = ["augment.h"],
    deps = [
        ":image",
        "//fsl/base:random",
        "//fsl/proto:data_config",
    ],
)

cc_library(
    name = "sampling",
    srcs = ["sampling.cc"],
    hdrs = ["sampling.h"],
    deps = [
        "//fsl/base:random",
        "//fsl/packs:pack",
        "//fsl/proto:data_config",
    ],
)

cc_library(
    name = "loader",
    srcs = [
        "loader.cc",
        "render.cc",
    ],
    hdrs = [
        "loader.h",
        "render.h",
    ],
    deps = [
        ":augment",
        ":sampling",
        ":view_passes",
        "//fsl/config:normalization",
        "//fsl/kernels:dispatch",
        "//third_party:libtorch",
    ],
)
