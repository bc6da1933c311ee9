filegroup(
    name = "samples",
    srcs = glob(["samples/**"]),
    visibility = ["//tests:__subpackages__"],
)

sh_test(
    name = "features_test",
    size = "small",
    srcs = ["@fsl_cpp//:bin/python"],
    args = [
        "$(location features_test.py)",
        "$(location //tools:fsl)",
    ],
    data = [
        "features.json",
        "features_test.py",
        ":samples",
        "//tools:fsl",
    ],
)
