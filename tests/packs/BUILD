load("//third_party:unity.bzl", "unity_test")

cc_library(
    name = "scratch",
    testonly = True,
    hdrs = ["scratch.h"],
    visibility = ["//tests:__subpackages__"],
    deps = ["//third_party:gtest"],
)

unity_test(
    name = "packs_test",
    size = "small",
    srcs = [
        "demo_test.cc",
        "pack_file_test.cc",
        "rotated_test.cc",
    ],
    data = ["version1.pack"],
    deps = [
        ":scratch",
        "//fsl/base",
        "//fsl/packs",
        "//third_party:gtest_main",
    ],
)
