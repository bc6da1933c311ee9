load("//third_party:unity.bzl", "unity_library")

package(default_visibility = ["//fsl:after_base"])

unity_library(
    name = "base",
    srcs = glob(
        ["*.cc"],
        exclude = ["http.cc"],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = ["http.h"],
    ),
    deps = [
        "//third_party:abseil",
        "//third_party:crypto",
        "//third_party:protobuf",
    ],
)

cc_library(
    name = "http",
    srcs = ["http.cc"],
    hdrs = ["http.h"],
    deps = [
        ":base",
        "//third_party:curl",
    ],
)
