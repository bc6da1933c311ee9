cc_library(
    name = "backbones",
    srcs = [
        "conv4.cc",
        "resnet12.cc",
        "vit.cc",
        "wrn.cc",
    ],
    hdrs = ["backbones.h"],
    visibility = ["//fsl:above_4"],
    deps = ["//fsl/nn:backbone"],
)
