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
    srcs = ["loader.cc"],
    hdrs = ["loader.h"],
    deps = [
        ":augment",
        ":sampling",
        "//third_party:libtorch",
    ],
)
