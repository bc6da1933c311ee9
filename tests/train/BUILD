load("//third_party:unity.bzl", "unity_test")

unity_test(
    name = "train_test",
    size = "small",
    srcs = [
        "checkpoint_test.cc",
        "optimizer_test.cc",
    ],
    data = ["version1.ckpt"],
    env = {"OMP_NUM_THREADS": "1"},
    deps = [
        "//fsl/base",
        "//fsl/train",
        "//fsl/weights",
        "//tests/support",
        "//tests/tracking:example",
        "//third_party:gtest_main",
        "//third_party:libtorch",
    ],
)
