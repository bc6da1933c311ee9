load("//third_party:unity.bzl", "LIGHT", "unity_library")

package(default_visibility = ["//fsl:programs"])

unity_library(
    name = "cli",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    copts = LIGHT,
    deps = [
        "//fsl/base",
        "//fsl/packs",
        "//third_party:gflags",
        "//third_party:glog",
    ],
)
