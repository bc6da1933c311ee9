load("//third_party:unity.bzl", "LIGHT", "unity_library")

package(default_visibility = ["//fsl:after_config"])

unity_library(
    name = "config",
    srcs = [
        "backbone_name.cc",
        "fields.cc",
        "shorthand.cc",
        "shorthand.h",
        "text.cc",
        "unhashed.cc",
        "unhashed.h",
    ],
    hdrs = [
        "backbone_name.h",
        "fields.h",
        "meaning.h",
        "normalization.h",
        "resnet_shapes.h",
        "text.h",
    ],
    copts = LIGHT,
    implementation_deps = [
        # So that every program reads stored configs alike.
        "//fsl/proto:learners",
        "//fsl/proto:objectives",
    ],
    deps = [
        "//fsl/base",
        "//fsl/proto:config",
        "//fsl/proto:data_config",
        "//fsl/proto:model_config",
        "//fsl/proto:options",
        "//third_party:protobuf",
    ],
)
