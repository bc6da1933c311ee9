# The library's layers. A package of layer N has the visibility `above_N`, so it
# can be used only from later layers, programs and tests.

package_group(
    name = "above_1",
    includes = [":above_2"],
    packages = [
        "//fsl/backbones",
        "//fsl/importers",
        "//fsl/learners",
    ],
)

package_group(
    name = "above_2",
    includes = [":above_3"],
    packages = [
        "//fsl/eval",
        "//fsl/objectives",
    ],
)

package_group(
    name = "above_3",
    includes = [":above_4"],
    packages = ["//fsl/train"],
)

package_group(
    name = "above_4",
    includes = [":above_5"],
    packages = ["//fsl/runner"],
)

package_group(
    name = "above_5",
    packages = [
        "//experiments/...",
        "//fsl",
        "//tests/...",
        "//tools/...",
    ],
)

# For other workspaces: what it takes to train and test a learner or an objective.
cc_library(
    name = "fsl",
    visibility = ["//visibility:public"],
    deps = [
        "//fsl/backbones",
        "//fsl/config:text",
        "//fsl/eval:evaluate",
        "//fsl/learners",
        "//fsl/objectives",
        "//fsl/packs:catalog",
        "//fsl/packs:rotated",
        "//fsl/runner:machine",
        "//fsl/runner:stages",
        "//fsl/tracking:statistics",
        "//fsl/train:trainer",
    ],
)
