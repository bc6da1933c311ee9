cc_library(
    name = "support",
    testonly = True,
    hdrs = glob(
        ["*.h"],
        exclude = ["server.h"],
    ),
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

cc_library(
    name = "server",
    testonly = True,
    hdrs = ["server.h"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//third_party:abseil",
        "//third_party:gtest",
    ],
)
