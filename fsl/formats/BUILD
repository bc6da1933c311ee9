load("//third_party:unity.bzl", "unity_library")

package(default_visibility = ["//fsl:after_formats"])

# For the fuzzer, which compiles them with sanitizers.
filegroup(
    name = "sources",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
)

unity_library(
    name = "formats",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//fsl/base",
        "//third_party:archive",
        "//third_party:glib",
        "//third_party:json",
    ],
)
