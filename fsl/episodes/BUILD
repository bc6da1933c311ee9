load("//third_party:unity.bzl", "unity_library")

package(default_visibility = ["//fsl:after_episodes"])

unity_library(
    name = "episodes",
    srcs = ["sampling.cc"],
    hdrs = ["sampling.h"],
    deps = [
        "//fsl/base",
        "//fsl/packs",
        "//fsl/proto:data_config",
    ],
)
