load("//third_party:unity.bzl", "unity_test")

unity_test(
    name = "importers_test",
    size = "small",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    data = ["//tests/formats:samples"],
    deps = [
        "//fsl/base",
        "//fsl/importers",
        "//fsl/importers:layouts",
        "//fsl/importers:pictures",
        "//tests/packs:scratch",
        "//tests/support:server",
        "//third_party:archive",
        "//third_party:gflags",
        "//third_party:gtest_main",
        "//third_party:tiff",
        "//third_party:vips",
        "//tools/commands",
        "//tools/commands:data",
    ],
)
