load("@fsl_cpp//:env.bzl", "CUDA")
load("//third_party:unity.bzl", "unity_library")
load("//third_party/cuda:portable.bzl", "portable_library")

package(default_visibility = ["//fsl:after_kernels"])

cc_library(
    name = "launch",
    hdrs = [
        "launch.h",
        "portable.h",
        "vectorize.h",
    ],
    deps = ["//third_party:libtorch"],
)

portable_library(
    name = "passes",
    srcs = [
        "bernoulli_pass.cc",
        "norm_backward.cc",
        "norm_forward.cc",
        "norm_second.cc",
        "rgb_passes.cc",
    ],
    hdrs = [
        "bernoulli_pass.h",
        "norm_passes.h",
        "norm_windows.h",
        "rgb_passes.h",
    ],
    deps = [
        ":conv3x3",
        ":launch",
        "//fsl/base",
    ],
)

cc_library(
    name = "conv3x3",
    srcs = [
        "floats.h",
        "panels.cc",
        "pooled_rgb.cc",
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

unity_library(
    name = "kernels",
    srcs = [
        "batch_norm.cc",
        "bernoulli.cc",
        "convolution.cc",
        "first_block.cc",
        "fused_batch_norm.cc",
        "gpu_cuda.cc" if CUDA else "gpu_absent.cc",
        "trust.cc",
    ],
    hdrs = [
        "batch_norm.h",
        "bernoulli.h",
        "convolution.h",
        "dispatch.h",
        "first_block.h",
        "gpu.h",
        "trust.h",
    ],
    defines = ["FSL_CUDA"] if CUDA else [],
    deps = [
        ":conv3x3",
        ":launch",
        ":passes",
        "//fsl/base",
        "//third_party:libtorch",
    ],
)
