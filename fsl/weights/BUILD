load("//third_party:proto.bzl", "cc_proto")
load("//third_party:unity.bzl", "LIGHT", "unity_library")

package(default_visibility = ["//fsl:after_weights"])

cc_proto(
    name = "checkpoint_proto",
    src = "checkpoint.proto",
    visibility = ["//visibility:private"],
)

genrule(
    name = "embed",
    srcs = ["conv4.safetensors"],
    outs = ["shipped.cc"],
    cmd = "$(location embed.sh) $< >$@",
    tools = ["embed.sh"],
)

cc_library(
    name = "shipped",
    srcs = ["shipped.cc"],
    hdrs = ["shipped.h"],
)

unity_library(
    name = "weights",
    srcs = glob(["*.cc"]),
    hdrs = glob(
        ["*.h"],
        exclude = ["shipped.h"],
    ),
    copts = LIGHT,
    deps = [
        ":checkpoint_proto",
        ":shipped",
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
