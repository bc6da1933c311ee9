# A package may use only those before it: its visibility is `after_NAME`.
# buildifier: leave-alone
LAYERS = (
    "base proto config formats packs episodes tracking analysis report " +  # no LibTorch
    "kernels nn data backbones weights importers learners objectives eval train " +
    "plan run cost cluster workflows python"
).split(" ")

[package_group(
    name = "after_" + layer,
    includes = [":programs"],
    packages = ["//fsl/" + later for later in LAYERS[i + 1:]],
) for i, layer in enumerate(LAYERS)]

package_group(
    name = "programs",
    packages = [
        "//experiments/...",
        "//fsl",
        "//tests/...",
        "//tools/...",
    ],
)

# For other workspaces.
cc_library(
    name = "fsl",
    visibility = ["//visibility:public"],
    deps = [
        "//fsl/learners",
        "//fsl/objectives",
        "//fsl/run",
    ],
)
