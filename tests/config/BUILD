cc_test(
    name = "config_test",
    size = "small",
    srcs = ["config_test.cc"],
    deps = [
        "//fsl/config:fields",
        "//fsl/config:text",
        "//fsl/proto:config",
        "//tests/support:text_proto",
        "//tests/tracking:example",
        "//third_party:gtest_main",
    ],
)
