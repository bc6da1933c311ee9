load("//third_party:proto.bzl", "cc_proto")

cc_proto(
    name = "settings",
    src = "own_learner.proto",
    deps = [
        "//fsl/proto:model_config",
        "//fsl/proto:options",
    ],
)

# `downstream.sh` builds it in a workspace of its own, where it lies at the top.
cc_binary(
    name = "own_fsl",
    srcs = ["own_learner.cc"],
    copts = ["-O0"],
    features = ["-layering_check"],
    includes = ["."],
    deps = [
        ":settings",
        "//fsl",
        "//tools:main",
    ],
)

sh_test(
    name = "own_method_test",
    size = "small",
    srcs = ["own_method_test.sh"],
    args = [
        "$(location :own_fsl)",
        "$(location //tools:fsl)",
        "$(location own_table.textproto)",
    ],
    data = [
        "own_table.textproto",
        ":own_fsl",
        "//tools:fsl",
    ],
)

sh_test(
    name = "bundle_test",
    size = "medium",
    srcs = ["@fsl_cpp//:bin/python"],
    args = ["$(location bundle_test.py)"],
    data = [
        "bundle_test.py",
        "//tests/hub:samples",
        "//tools:bundle",
    ],
)
