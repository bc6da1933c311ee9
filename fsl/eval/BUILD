cc_library(
    name = "evaluate",
    srcs = [
        "encoding_cache.cc",
        "evaluate.cc",
    ],
    hdrs = [
        "encoding_cache.h",
        "evaluate.h",
    ],
    visibility = ["//fsl:above_3"],
    deps = [
        "//fsl/base:status",
        "//fsl/config:fields",
        "//fsl/data:loader",
        "//fsl/learners:learner",
        "//fsl/tracking:records",
    ],
)
