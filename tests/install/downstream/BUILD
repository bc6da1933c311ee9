load("@fsl//third_party:proto.bzl", "cc_proto")

cc_proto(
    name = "settings",
    src = "own_learner.proto",
    deps = [
        "@fsl//fsl/proto:model_config",
        "@fsl//fsl/proto:options",
    ],
)

cc_binary(
    name = "own_fsl",
    srcs = ["own_learner.cc"],
    deps = [
        ":settings",
        "@fsl//fsl",
        "@fsl//tools:main",
    ],
)
