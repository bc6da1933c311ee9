cc_test(
    name = "models_test",
    size = "medium",
    srcs = ["models_test.cc"],
    data = ["//tests/formats:samples"],
    env = {"OMP_NUM_THREADS": "1"},
    deps = [
        "//fsl/formats:tensors",
        "//fsl/importers:decode",
        "//fsl/runner:models",
        "//fsl/runner:single",
        "//tests/support:text_proto",
        "//tests/tracking:example",
        "//third_party:gtest_main",
    ],
)
