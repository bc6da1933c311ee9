cc_test(
    name = "evaluate_test",
    size = "small",
    srcs = ["evaluate_test.cc"],
    deps = [
        "//fsl/backbones",
        "//fsl/eval:evaluate",
        "//fsl/learners",
        "//fsl/packs:demo",
        "//tests/support:tensors",
        "//tests/support:text_proto",
        "//tests/tracking:example",
        "//third_party:gtest_main",
    ],
)
