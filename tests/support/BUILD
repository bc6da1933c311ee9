package(
    default_testonly = True,
    default_visibility = ["//tests:__subpackages__"],
)

cc_library(
    name = "noise",
    hdrs = ["noise.h"],
)

cc_library(
    name = "text_proto",
    hdrs = ["text_proto.h"],
    deps = ["//third_party:protobuf"],
)

cc_library(
    name = "tensors",
    hdrs = ["tensors.h"],
    deps = [
        ":noise",
        "//fsl/nn:model",
        "//third_party:gtest",
        "//third_party:libtorch",
    ],
)

cc_library(
    name = "numbered_pack",
    hdrs = ["numbered_pack.h"],
    deps = ["//fsl/packs:pack"],
)

cc_library(
    name = "device",
    hdrs = ["device.h"],
    deps = [
        "//fsl/nn:model",
        "//fsl/runner:machine",
        "//third_party:gtest",
    ],
)
