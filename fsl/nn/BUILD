package(default_visibility = ["//fsl:above_1"])

cc_library(
    name = "model",
    srcs = ["model.cc"],
    hdrs = ["model.h"],
    deps = ["//third_party:libtorch"],
)

cc_library(
    name = "dropout",
    srcs = ["dropout.cc"],
    hdrs = ["dropout.h"],
    deps = [
        "//fsl/base:random",
        "//fsl/kernels:coins",
        "//third_party:libtorch",
    ],
)

cc_library(
    name = "layers",
    srcs = [
        "initializer.cc",
        "layers.cc",
        "recompute.cc",
        "recompute.h",
    ],
    hdrs = [
        "initializer.h",
        "layers.h",
    ],
    deps = [
        ":dropout",
        ":model",
        "//fsl/base:random",
        "//fsl/kernels:batch_norm",
        "//fsl/kernels:convolution",
    ],
)

cc_library(
    name = "backbone",
    srcs = ["backbone.cc"],
    hdrs = ["backbone.h"],
    deps = [
        ":layers",
        "//fsl/proto:model_config",
    ],
)

cc_library(
    name = "inner_loop",
    srcs = [
        "inner_loop.cc",
        "replayer.cc",
    ],
    hdrs = [
        "inner_loop.h",
        "replayer.h",
    ],
    deps = [
        ":model",
        "//fsl/kernels:dispatch",
    ],
)

cc_library(
    name = "functions",
    srcs = ["functions.cc"],
    hdrs = ["functions.h"],
    deps = ["//third_party:libtorch"],
)
