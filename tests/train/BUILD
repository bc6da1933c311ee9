cc_test(
    name = "train_test",
    size = "small",
    srcs = [
        "checkpoint_test.cc",
        "optimizer_test.cc",
    ],
    data = ["version1.ckpt"],
    deps = [
        "//fsl/train:checkpoint",
        "//fsl/train:optimizer",
        "//tests/support:tensors",
        "//tests/support:text_proto",
        "//tests/tracking:example",
        "//third_party:gtest_main",
    ],
)
