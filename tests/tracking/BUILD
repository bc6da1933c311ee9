load("//third_party:unity.bzl", "unity_test")

exports_files([
    "compact1.db",
    "compact2.db",
])

cc_library(
    name = "example",
    testonly = True,
    srcs = ["example.cc"],
    hdrs = ["example.h"],
    copts = ["-O0"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//fsl/base",
        "//fsl/proto:table",
        "//fsl/tracking",
        "//third_party:gtest",
    ],
)

unity_test(
    name = "tracking_test",
    size = "small",
    srcs = glob(
        ["*.cc"],
        exclude = ["example.cc"],
    ),
    data = glob(["*.db"]),
    deps = [
        ":example",
        "//fsl/tracking",
        "//third_party:gtest_main",
    ],
)
