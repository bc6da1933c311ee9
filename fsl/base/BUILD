load("//third_party:unity.bzl", "unity_library")

package(default_visibility = ["//fsl:after_base"])

unity_library(
    name = "base",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//third_party:abseil",
        "//third_party:crypto",
        "//third_party:protobuf",
    ],
)
