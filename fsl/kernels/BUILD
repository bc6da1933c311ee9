load("@fsl_cpp//:env.bzl", "CUDA")
load("//third_party/cuda:portable.bzl", "portable_library")

package(default_visibility = [
    "//fsl:above_1",
    "//fsl/data:__pkg__",
    "//fsl/nn:__pkg__",
])

cc_library(
    name = "launch",
    hdrs = [
        "launch.h",
        "vectorize.h",
    ],
    deps = [
        ":portable",
        "//third_party:libtorch",
    ],
)

cc_library(
    name = "portable",
    hdrs = ["portable.h"],
)

cc_library(
    name = "dispatch",
    srcs = [
        "gpu_cuda.cc" if CUDA else "gpu_absent.cc",
        "trust.cc",
    ],
    hdrs = [
        "dispatch.h",
        "gpu.h",
        "trust.h",
    ],
    defines = ["FSL_CUDA"] if CUDA else [],
    deps = [":launch"],
)

portable_library(
    name = "norm_passes",
    srcs = [
        "norm_backward.cc",
        "norm_forward.cc",
        "norm_second.cc",
    ],
    hdrs = [
        "norm_passes.h",
        "norm_windows.h",
    ],
    deps = [":launch"],
)

cc_library(
    name = "batch_norm",
    srcs = [
        "batch_norm.cc",
        "fused_batch_norm.cc",
    ],
    hdrs = ["batch_norm.h"],
    deps = [
        ":dispatch",
        ":norm_passes",
    ],
)

portable_library(
    name = "coin_pass",
    srcs = ["coin_pass.cc"],
    hdrs = ["coin_pass.h"],
    deps = [
        ":launch",
        "//fsl/base:random",
    ],
)

cc_library(
    name = "coins",
    srcs = ["coins.cc"],
    hdrs = ["coins.h"],
    deps = [
        ":coin_pass",
        ":dispatch",
    ],
)

cc_library(
    name = "conv3x3",
    srcs = [
        "floats.h",
        "panels.cc",
        "rgb_convolution.cc",
        "winograd.cc",
        "winograd_lines.h",
        "winograd_tiles.h",
    ],
    hdrs = [
        "conv3x3.h",
        "panels.h",
    ],
    copts = [
        "-ffp-contract=fast",
        # Functions that take vectors are all inlined.
        "-Wno-psabi",
    ],
    deps = [":launch"],
)

cc_library(
    name = "convolution",
    srcs = ["convolution.cc"],
    hdrs = ["convolution.h"],
    deps = [
        ":conv3x3",
        ":dispatch",
    ],
)
