cc_test(
    name = "base_test",
    size = "small",
    srcs = ["base_test.cc"],
    deps = [
        "//fsl/base:files",
        "//fsl/base:hash",
        "//fsl/base:process",
        "//fsl/base:random",
        "//tests/tracking:example",
        "//third_party:gtest_main",
    ],
)
