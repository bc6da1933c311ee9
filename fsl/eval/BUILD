package(default_visibility = ["//fsl:above_3"])

cc_library(
    name = "test_episodes",
    srcs = [
        "encoding_cache.cc",
        "test_episodes.cc",
    ],
    hdrs = [
        "encoding_cache.h",
        "test_episodes.h",
    ],
    deps = [
        "//fsl/base:status",
        "//fsl/config:fields",
        "//fsl/data:loader",
        "//fsl/learners:learner",
    ],
)

cc_library(
    name = "evaluate",
    srcs = [
        "consistency.cc",
        "evaluate.cc",
    ],
    hdrs = [
        "consistency.h",
        "evaluate.h",
    ],
    deps = [
        ":test_episodes",
        "//fsl/tracking:records",
    ],
)

cc_library(
    name = "exhibits",
    srcs = [
        "exhibits.cc",
        "grad_cam.cc",
        "tsne.cc",
    ],
    hdrs = [
        "exhibits.h",
        "grad_cam.h",
        "tsne.h",
    ],
    deps = [
        ":test_episodes",
        "//fsl/tracking:records",
    ],
)
