load("//third_party:proto.bzl", "cc_proto")

package(default_visibility = ["//fsl:above_4"])

cc_library(
    name = "observer",
    hdrs = ["observer.h"],
    deps = [
        "//fsl/base:status",
        "//fsl/tracking:records",
    ],
)

cc_proto(
    name = "checkpoint_proto",
    src = "checkpoint.proto",
)

cc_library(
    name = "checkpoint",
    srcs = ["checkpoint.cc"],
    hdrs = ["checkpoint.h"],
    deps = [
        ":checkpoint_proto",
        "//fsl/base:files",
        "//fsl/base:hash",
        "//fsl/base:status",
        "//fsl/nn:model",
    ],
)

cc_library(
    name = "optimizer",
    srcs = ["optimizer.cc"],
    hdrs = ["optimizer.h"],
    deps = [
        "//fsl/nn:model",
        "//fsl/proto:config",
    ],
)

cc_library(
    name = "trainer",
    srcs = [
        "timing.cc",
        "trainer.cc",
    ],
    hdrs = [
        "timing.h",
        "trainer.h",
    ],
    deps = [
        ":checkpoint",
        ":observer",
        ":optimizer",
        "//fsl/objectives:objective",
    ],
)

cc_library(
    name = "pair_monitor",
    srcs = ["pair_monitor.cc"],
    hdrs = ["pair_monitor.h"],
    deps = [
        "//fsl/eval:test_episodes",
        "//fsl/objectives:mda",
        "//fsl/tracking:records",
    ],
)

cc_library(
    name = "given_weights",
    srcs = [
        "foreign_names.cc",
        "foreign_names.h",
        "foreign_shapes.cc",
        "foreign_shapes.h",
        "given_weights.cc",
        "model_folder.cc",
        "model_folder.h",
    ],
    hdrs = ["given_weights.h"],
    deps = [
        ":checkpoint",
        "//fsl/config:normalization",
        "//fsl/config:text",
        "//fsl/formats:tensors",
        "//fsl/proto:config",
    ],
)
