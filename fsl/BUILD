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
        "//tests/...",
        "//tools/...",
    ],
)
