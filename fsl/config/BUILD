package(default_visibility = ["//visibility:public"])

cc_library(
    name = "text",
    srcs = ["text.cc"],
    hdrs = ["text.h"],
    deps = [
        "//fsl/base:files",
        "//fsl/base:status",
        "//third_party:protobuf",
    ],
)

cc_library(
    name = "fields",
    srcs = [
        "fields.cc",
        "unhashed.cc",
        "unhashed.h",
    ],
    hdrs = ["fields.h"],
    deps = [
        "//fsl/base:status",
        "//fsl/proto:options",
    ],
)

cc_library(
    name = "meaning",
    hdrs = ["meaning.h"],
    deps = ["//fsl/proto:config"],
)

cc_library(
    name = "backbone_name",
    srcs = ["backbone_name.cc"],
    hdrs = ["backbone_name.h"],
    deps = ["//fsl/proto:model_config"],
)

cc_library(
    name = "normalization",
    hdrs = ["normalization.h"],
    deps = ["//fsl/proto:data_config"],
)
