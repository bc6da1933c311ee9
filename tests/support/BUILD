cc_library(
    name = "support",
    testonly = True,
    hdrs = glob(["*.h"]),
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//fsl/config",
        "//fsl/nn",
        "//fsl/packs",
        "//fsl/run",
        "//third_party:gtest",
        "//third_party:libtorch",
    ],
)
